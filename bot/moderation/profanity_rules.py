"""Revise the rules on profanity so that an admin's latest word wins.

The policy takes the harshest rule that fits, so merely adding one could never make an exception.
"""

from collections.abc import Iterator, Sequence

from bot.domain.settings import ProfanityRule
from classifier.verdict import Action, Category, Severity


def with_rule(
    rules: Sequence[ProfanityRule], category: Category | None, severity: Severity, action: Action
) -> tuple[ProfanityRule, ...]:
    """Words of `severity` or worse get `action`, and milder ones nothing harsher.

    A `category` of None means all of them.
    """

    def revised(kind: Category, level: Severity) -> Action:
        fitting = [r.action for r in rules if r.category in (None, kind) and level >= r.severity]
        old = max(fitting, key=_harshness, default=Action.NONE)
        if category not in (None, kind):
            return old
        return action if level >= severity else min(old, action, key=_harshness)

    table = {kind: [revised(kind, level) for level in Severity] for kind in Category}
    shared = [min(column, key=_harshness) for column in zip(*table.values(), strict=True)]
    fewest = list(_rises(None, shared, [Action.NONE] * len(Severity)))
    for kind, row in table.items():
        fewest += _rises(kind, row, shared)
    return tuple(fewest)


def _rises(
    category: Category | None, actions: list[Action], covered: list[Action]
) -> Iterator[ProfanityRule]:
    """A rule for each severity whose action neither a milder one nor `covered` accounts for."""
    milder = Action.NONE
    for severity, action, given in zip(Severity, actions, covered, strict=True):
        if action not in (milder, given):
            yield ProfanityRule(category=category, severity=severity, action=action)
        milder = action


def _harshness(action: Action) -> int:
    return action.harshness
