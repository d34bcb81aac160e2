"""What the torch models share: their networks, their epochs, and how they are fitted."""
