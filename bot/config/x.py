"""The `x` section."""

from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from bot.config.section import HttpUrl, Section
from bot.domain.settings import Minutes, Mode

# Together these keep any list within X's 1,000 rules of 1,024 characters.
MAX_KEYWORDS = 4000
MAX_KEYWORD_CHARS = 100


def _one_phrase(keyword: str) -> str:
    phrase = " ".join(keyword.split())
    if not 0 < len(phrase) <= MAX_KEYWORD_CHARS:
        raise ValueError(f"a keyword needs 1 to {MAX_KEYWORD_CHARS} characters")
    return phrase


Keyword = Annotated[str, AfterValidator(_one_phrase)]
Budget = Annotated[float, Field(ge=0, le=1_000_000)]
Price = Annotated[float, Field(ge=0.000001, le=100)]


class Prices(Section):
    """What X charges, in dollars. Compare them with your Developer Console."""

    post: Price = 0.005
    """A post read from the stream or from search."""
    mention: Price = 0.001
    """A mention. X charges the price of a post if the account does not own the app."""
    user: Price = 0.01
    """A user looked up, which the bot does once before it mutes them."""
    hide: Price = 0.005
    """Hiding or unhiding a reply."""
    mute: Price = 0.015
    """Muting someone."""
    unmute: Price = 0.005
    """Unmuting someone."""
    reply: Price = 0.01
    """Posting or deleting a warning."""


class XConfig(Section):
    """X runs when X_BEARER_TOKEN is set. X bills every post read: see docs/x.md."""

    # YAML reads a channel's ID, or a keyword of digits, as a number.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    api_url: HttpUrl = "https://api.x.com"
    """The part of the API's address before /2/."""
    keywords: tuple[Keyword, ...] = Field(default=(), max_length=MAX_KEYWORDS)
    """Posts holding any of these words or phrases are streamed and judged."""
    daily_budget_usd: Budget = 1.0
    """The most that the keyword stream may cost in a UTC day."""
    reserve: float = Field(default=0.2, ge=0, le=0.2)
    """The share of that budget kept for posts still in flight when the stream is closed."""
    mentions_budget_usd: Budget = 0.0
    """The most that reading your account's mentions may cost in a UTC day. 0 reads none."""
    mentions_poll_seconds: float = Field(default=60, ge=5, le=3600)
    """How often to ask for new mentions. An empty answer is free."""
    mode: Mode = Mode.WATCH
    """watch only records. enforce hides hateful replies to your account, given its user keys."""
    mute: bool = False
    """Also mute people who keep replying with hate."""
    mute_minutes: tuple[Minutes, ...] = Field(default=(0, 1440, 10080), min_length=1, max_length=10)
    """How long a mute lasts at the first, second, ... live strike. The last repeats."""
    warn: bool = False
    """Answer a reply that earns a warning, in public and as your account."""
    discord_channel: str | None = Field(default=None, pattern=r"^[0-9]{1,20}$")
    """The ID of a Discord channel for cards, which show a post's link and never its text."""
    prices: Prices = Prices()

    @model_validator(mode="after")
    def _opt_outs_are_read(self) -> Self:
        if self.warn and not self.mentions_budget_usd:
            raise ValueError("warn needs a mentions_budget_usd, to read requests to stop")
        return self
