"""The frozen values that every other part passes around. No I/O happens here."""
