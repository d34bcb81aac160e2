"""Look for stored ciphertext in the bot's files."""

from sqlalchemy import text


async def ciphertexts(bot):
    """The stored bytes of every case's text and author, and of its events."""
    query = (
        "SELECT evidence FROM cases UNION SELECT author FROM cases "
        "UNION SELECT note FROM events UNION SELECT actor FROM events"
    )
    async with bot.moderation.db.read() as conn:
        return [sealed for sealed in await conn.scalars(text(query)) if sealed]


def on_disk(bot, values):
    """Those of which any piece is in a file: a long one is split over pages."""
    files = [path.read_bytes() for path in bot.data_dir.rglob("*") if path.is_file()]
    return [
        value
        for value in values
        if any(
            value[at : at + 16] in file for file in files for at in range(0, len(value) - 15, 16)
        )
    ]
