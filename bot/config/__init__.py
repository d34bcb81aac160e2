"""The operator's settings: `config.yaml`, and secrets from the environment."""

from bot.config.load import Config, load_config
from bot.config.secrets import Secrets, load_secrets

__all__ = ["Config", "Secrets", "load_config", "load_secrets"]
