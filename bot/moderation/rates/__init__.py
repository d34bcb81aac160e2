"""Each community's rates of profanity and hate, and what the bot learns from its labels.

evidence -> posterior -> estimate -> wording; `adapt` recalibrates and suggests. All are pure.
Only `survey` reads the database.
"""
