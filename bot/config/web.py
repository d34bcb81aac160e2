"""The `web` section."""

from pydantic import Field

from bot.config.section import HttpUrl, Section


class WebConfig(Section):
    """The dashboard, the scoring API and the health checks."""

    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = Field(default=8080, ge=0, le=65535)
    """The port to listen on."""
    public_url: HttpUrl | None = None
    """Where moderators reach the dashboard, behind your TLS proxy. /dashboard needs it."""
