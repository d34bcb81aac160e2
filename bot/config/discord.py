"""The `discord` section."""

from typing import Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from bot.config.section import HttpUrl, Section


class DiscordConfig(Section):
    """Discord runs when DISCORD_TOKEN is set. Each server's own policy is set in Discord."""

    api_url: HttpUrl = "https://discord.com/api/v10"
    """The REST API, including /api/v10. Change it for a proxy."""
    gateway_url: str | None = Field(default=None, pattern=r"^wss?://\S+$")
    """A ws:// or wss:// gateway, for a proxy. Default: the one that Discord names."""
    shard_count: PositiveInt | None = None
    """Shards across all processes. Default: as many as Discord recommends."""
    shard_ids: tuple[NonNegativeInt, ...] | None = Field(default=None, min_length=1)
    """The shards that this process runs. Default: all."""
    requests_per_second: PositiveInt = 50
    """The bot's global rate limit, across all processes. Raise it only if Discord has."""
    privacy_policy_url: HttpUrl | None = None
    """Your privacy policy, linked from /privacy. Discord's terms require one."""

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shard_ids and max(self.shard_ids) >= (self.shard_count or 0):
            raise ValueError("shard_ids needs a shard_count above its largest ID")
        return self
