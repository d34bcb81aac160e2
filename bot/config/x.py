"""The `x` section."""

from pydantic import NonNegativeFloat

from bot.config.section import HttpUrl, Section


class XConfig(Section):
    """X runs when X_BEARER_TOKEN is set."""

    api_url: HttpUrl = "https://api.x.com"
    """The part of the API's address before /2/."""
    keywords: tuple[str, ...] = ()
    """Posts holding any of these words or phrases are streamed and judged."""
    daily_budget_usd: NonNegativeFloat = 1.0
    """The most that the keyword stream may cost in a UTC day."""
