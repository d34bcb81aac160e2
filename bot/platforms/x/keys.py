"""X's credentials."""

import re
from dataclasses import dataclass

from bot.config import Secrets
from bot.config.x import XConfig
from bot.errors import UserError

BEARER = "X_BEARER_TOKEN"
USER_KEYS = ("X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_SECRET")


@dataclass(frozen=True, slots=True, repr=False)
class Keys:
    bearer: str
    # In the order of USER_KEYS, or none.
    user: tuple[str, ...] = ()

    @property
    def account_id(self) -> str | None:
        """An access token starts with its account's ID, which X would charge to look up."""
        return self.user[2].partition("-")[0] if self.user else None

    def hidden_in(self, text: str) -> str:
        for secret in (self.bearer, *self.user):
            text = text.replace(secret, "[secret]")
        return text


def read_keys(config: XConfig, secrets: Secrets) -> Keys:
    for name in (BEARER, *USER_KEYS):
        if not re.fullmatch(r"[!-~]*", secrets.get(name, "")):
            raise UserError(f"{name} holds a space or an odd character. Paste it again.")
    missing = [name for name in USER_KEYS if name not in secrets]
    if len(missing) == len(USER_KEYS) and not config.mentions_budget_usd:
        return Keys(secrets[BEARER])
    if missing:
        raise UserError(
            f"Protecting an X account takes all four of its user keys. Set {', '.join(missing)}."
        )
    if not re.match(r"[0-9]+-", secrets["X_ACCESS_TOKEN"]):
        raise UserError(
            "X_ACCESS_TOKEN must be an OAuth 1.0a access token, which starts with digits and a "
            "hyphen. Generate one in X's Developer Console."
        )
    return Keys(secrets[BEARER], tuple(secrets[name] for name in USER_KEYS))
