"""Judging messages, acting on them and reviewing the result. Knows no platform and no web.

Start with `pipeline`; `core.Moderation` holds the parts that adapters and the dashboard call.
"""
