"""Measures a bundle as it is served, on texts that it has never been trained or tuned on."""
