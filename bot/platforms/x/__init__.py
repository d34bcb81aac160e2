"""The X adapter, on tweepy. `service` puts it together.

Posts come from `stream` (keywords) and `mentions`, are paid for in `ledger`, and reach moderation
through `intake`. Moderation's steps come back through `platform` to `account`.
"""
