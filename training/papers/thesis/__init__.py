"""Pritha, Islam and Alam (2021), "Novel Approach to Detect Hate Speech and Profanity on Online
Platforms", a thesis at Brac University.
"""
