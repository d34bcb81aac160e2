import asyncio

from bot.config import Config, Secrets
from bot.moderation.core import Moderation
from bot.moderation.platform import Directory


async def serve(
    config: Config, secrets: Secrets, moderation: Moderation, directory: Directory | None
) -> None:
    await asyncio.Future()
