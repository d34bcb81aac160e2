"""A short made-up chat, replayed through the real pipeline."""
