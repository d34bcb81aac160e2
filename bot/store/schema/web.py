"""Dashboard sign-ins."""
