"""The Discord adapter, on discord.py.

`client` hears the gateway, `reading` turns what it hears into messages, `effects` makes the calls
that moderation asks for, and `commands` answers people.
"""
