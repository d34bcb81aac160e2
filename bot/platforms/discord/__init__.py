"""The Discord adapter, on discord.py.

`connection` keeps the gateway up, `client` hears it, `reading` turns what it hears into messages,
`effects` makes the calls that moderation asks for, and `commands` answers people.
"""
