"""Secrets, which come only from the environment or a `.env` file."""

import os
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

from bot.errors import UserError

Secrets = Mapping[str, str]


def env_file(config_path: Path | None) -> Path:
    return (config_path.parent if config_path else Path()) / ".env"


def load_secrets(config_path: Path | None = None) -> Secrets:
    """The environment, over the `.env` beside the config file. A blank value counts as unset."""
    path = env_file(config_path)
    try:
        from_file = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its owner.") from error
    pairs = [*from_file.items(), *os.environ.items()]
    return {name: value.strip() for name, value in pairs if value and value.strip()}
