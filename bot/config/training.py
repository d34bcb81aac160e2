"""The `training` section."""

from pydantic import Field

from bot.config.section import Section


class TrainingConfig(Section):
    """Retraining, on the labelled files in data_dir/examples. With none, it does nothing."""

    every_hours: float = Field(default=24, ge=0, le=24 * 366)
    """Hours between scheduled retrainings. 0 turns the schedule off."""
    use_platform_messages: bool = False
    """Also train on reviewed messages. Discord and X forbid this without their permission."""
