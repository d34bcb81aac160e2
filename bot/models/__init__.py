"""Which model serves, what came before it, and the examples that the next one learns from."""

from bot.models.examples import add_example
from bot.models.history import Check, Report, Run, State
from bot.models.registry import Listed, active_bundle, list_models, rollback

__all__ = [
    "Check",
    "Listed",
    "Report",
    "Run",
    "State",
    "active_bundle",
    "add_example",
    "list_models",
    "rollback",
]
