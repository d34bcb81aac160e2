"""Every table. A change here needs a revision in `bot/migrations`."""

from bot.store.schema import core, rates, web, x
from bot.store.schema.core import metadata

__all__ = ["core", "metadata", "rates", "web", "x"]
