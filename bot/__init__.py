"""The moderation bot: platforms, policy, store and command line."""
