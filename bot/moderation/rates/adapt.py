"""What a community's labels change: its calibration by itself, its thresholds by suggestion."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from bot.domain.case import Label, Trigger
from bot.domain.community import Calibration, Community
from bot.domain.rates import Labelled, Suggestion
from bot.domain.settings import ExactThresholds, Settings, shift_odds
from bot.errors import UserError
from bot.moderation.rates.estimate import counted
from bot.moderation.rates.evidence import weights
from classifier.verdict import Action, Route, Thresholds

# In log odds: the prior's standard deviation, and the furthest that any labels can move a score.
SHIFT_SPREAD = 0.5
MAX_SHIFT = 1.5
MIN_LABELS_TO_SHIFT = 5

MIN_LABELS_TO_SUGGEST = 20
# The low end of a suggestion's precision must reach this, and the model's own threshold.
_LEAST_PRECISION = {Action.DELETE: 0.85, Action.WARN: 0.7}
# How far a suggestion lowers a threshold, in log odds. The first that labels support is taken.
_STEPS = (1.0, 0.5)
# A score of exactly 1 could never be shifted.
_SUREST = 0.9999

OUTDATED = "That suggestion no longer stands, so nothing was changed. Run /stats again."


def recalibrate(labels: Sequence[Labelled], model: str) -> Calibration:
    flags = _hate_flags(labels, model)
    shifts = {}
    for route in Route:
        own = [(each, weight) for each, weight in flags if each.route is route]
        if round(sum(weight for _, weight in own)) >= MIN_LABELS_TO_SHIFT:
            shifts[route] = _likeliest_shift(own)
    return Calibration(model, shifts) if shifts else Calibration()


def _likeliest_shift(flags: Sequence[tuple[Labelled, float]]) -> float:
    """By bisection: the posterior's slope falls as the shift rises."""
    low, high = -MAX_SHIFT, MAX_SHIFT
    while high - low > 0.002:
        shift = (low + high) / 2
        surplus = sum(
            weight * ((each.label is Label.HATE) - shift_odds(min(each.hate, _SUREST), shift))
            for each, weight in flags
        )
        low, high = (shift, high) if surplus > shift / SHIFT_SPREAD**2 else (low, shift)
    return round((low + high) / 2, 2)


def suggest(
    labels: Sequence[Labelled], community: Community, model: str, defaults: Thresholds
) -> Suggestion | None:
    """Act on lower scores, if moderators keep calling the flags just below a threshold hate."""
    settings, calibration = community.settings, community.calibration
    before = settings.rules.hate.thresholds(defaults)
    shifts = calibration.shifts if calibration.model == model else {}
    own_rules = {id for id, override in settings.overrides.items() if override.hate}
    scored = [
        (shift_odds(each.hate, min(shifts.get(each.route, 0), 0)), each.label, weight)
        for each, weight in _hate_flags(labels, model)
        if each.channel_id not in own_rules
    ]
    for action, floor in ((Action.WARN, before.review), (Action.DELETE, before.warn)):
        now: float = getattr(before, action)
        for step in _STEPS:
            lower = max(round(shift_odds(now, -step), 2), floor)
            gained = [(label, weight) for score, label, weight in scored if lower <= score < now]
            total = sum(weight for _, weight in gained)
            if round(total) < MIN_LABELS_TO_SUGGEST:
                continue
            precision = counted(sum(w for label, w in gained if label is Label.HATE), total)
            if precision.low >= max(_LEAST_PRECISION[action], getattr(defaults, action)):
                after = replace(before, **{action.value: lower})
                return Suggestion(action, before, after, precision, round(total))
    return None


def accept(suggestion: Suggestion, settings: Settings, defaults: Thresholds) -> Settings:
    if settings.rules.hate.thresholds(defaults) != suggestion.before:
        raise UserError(OUTDATED)
    exact = ExactThresholds(**asdict(suggestion.after))
    return settings.changed(rules=settings.rules.changed(hate=exact))


def _hate_flags(labels: Sequence[Labelled], model: str) -> list[tuple[Labelled, float]]:
    """Only these were chosen by their score alone, and lie where the thresholds do."""
    flags = [each for each in labels if each.model == model and each.trigger is Trigger.HATE]
    return list(zip(flags, weights(flags), strict=True))
