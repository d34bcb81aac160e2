"""Teh and Cheng (2020), "Profanity and Hate Speech Detection"."""
