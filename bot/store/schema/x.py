"""What the X adapter must remember across restarts."""
