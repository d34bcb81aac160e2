"""The dashboard and the scoring API."""
