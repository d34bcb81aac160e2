"""The history of each community's rates."""
