"""Every table. A change here needs a revision in `bot/migrations`."""

from bot.store.schema import bookmarks, core, processes, rates, web, x
from bot.store.schema.core import metadata

__all__ = ["bookmarks", "core", "metadata", "processes", "rates", "web", "x"]
