"""The `training` section."""

from bot.config.section import Section


class TrainingConfig(Section):
    """Retraining."""

    use_platform_messages: bool = False
    """Also train on reviewed messages. Discord and X forbid this without their permission."""
