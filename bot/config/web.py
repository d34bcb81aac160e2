"""The `web` section."""

from pydantic import Field, field_validator
from yarl import URL

from bot.config.section import HttpUrl, Section

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class WebConfig(Section):
    """The dashboard, the scoring API and the health checks."""

    host: str = Field(default="127.0.0.1", pattern=r"^[\w.:-]+$")
    """The address to listen on."""

    port: int = Field(default=8080, ge=0, le=65535)
    """The port to listen on."""

    public_url: HttpUrl | None = None
    """Where moderators reach the dashboard, behind your TLS proxy. /dashboard needs it."""

    @field_validator("public_url")
    @classmethod
    def _is_an_origin(cls, address: str | None) -> str | None:
        if address is None:
            return None
        url = URL(address)
        if not url.host or url.user or url.path_qs != "/" or url.fragment:
            raise ValueError("give a host of its own with no path, like https://mod.example.org")
        return str(url.origin())

    @property
    def local_url(self) -> str:
        """Where a browser on this machine reaches the server."""
        host = _LOOPBACK_FOR.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"
