"""How many messages of each stratum are hate: the model's scores, corrected by labels.

A stratum's true log odds are those of its mean score plus an error. Errors are Gaussian, and alike
in neighbouring bands of one model and route, so that a few labels correct a whole curve.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.moderation.rates.evidence import Strata, Stratum

Floats = NDArray[np.float64]

DRAWS = 1000
# Standard deviations of the error, in log odds: that shared by all bands, that shared by
# neighbours, that of unflagged messages as against flags, and a stratum's own.
_SHARED, _NEARBY, _UNFLAGGED, _OWN = 1.2, 0.8, 0.6, 0.4
# How far apart two scores are, in log odds, when they cease to be neighbours.
_REACH = 2.0
# How far one channel or category may differ from the rest of its community.
_APART = 0.7
_OFFSETS = np.linspace(-4, 4, 81)
_SMALLEST_SCORE = 1e-4


@dataclass(frozen=True, slots=True)
class Hate:
    """How many of some messages are hate."""

    messages: int
    likeliest: float
    draws: Floats
    # What the draws would be if nobody had labelled anything.
    unaided: Floats

    def __add__(self, other: "Hate") -> "Hate":
        return Hate(*(getattr(self, name) + getattr(other, name) for name in self.__slots__))


NO_HATE = Hate(0, 0, np.zeros(DRAWS), np.zeros(DRAWS))


class Posterior:
    """Fitted to a whole community. The same evidence always gives the same figures."""

    def __init__(self, whole: Strata) -> None:
        self._whole = whole
        self._column = {stratum: i for i, stratum in enumerate(sorted(whole))}
        self._mode = np.zeros(len(whole))
        self._draws = np.zeros((DRAWS, len(whole)))
        self._unaided = np.zeros((DRAWS, len(whole)))
        self._labelled = {(s.model, s.route) for s, tally in whole.items() if tally.has_labels}
        random = np.random.default_rng(0)
        # One fit for each model and route: nothing passes between them.
        for side in sorted({(stratum.model, stratum.route) for stratum in whole}):
            own = {s: whole[s] for s in self._column if (s.model, s.route) == side}
            at = [self._column[stratum] for stratum in own]
            self._mode[at], self._draws[:, at], self._unaided[:, at] = _fit(own, random)

    def hate(self, part: Strata) -> Hate:
        """The hate in the whole, or in any part of it."""
        if not part:
            return NO_HATE
        part = dict(sorted(part.items()))
        at = [self._column[stratum] for stratum in part]
        random = np.random.default_rng([1, *at])
        messages, labelled, hateful = _columns(part, "messages", "labelled", "hateful")
        picked, harmless = _columns(part, "picked_hateful", "picked_harmless")
        whole = {stratum: self._whole[stratum] for stratum in part}
        # Within a band, this part's scores may lie above or below the others'.
        lean = _score_log_odds(part) - _score_log_odds(whole)
        mode = self._mode[at] + lean

        apart = _APART * (1 - messages.sum() / _columns(whole, "messages")[0].sum())
        offsets = apart * _OFFSETS
        fit = _log_likelihood(mode + offsets[:, None], part) - _OFFSETS**2 / 2
        chances = _chance(mode + offsets[fit.argmax()])
        drawn = self._draws[:, at] + lean + offsets[_resample(fit, random), None]

        rest = messages - labelled
        least = np.minimum(picked, rest)
        most = np.maximum(rest - harmless, least)
        found = np.clip(random.binomial(rest.astype(np.int64), _chance(drawn)), least, most)
        draws = unaided = hateful.sum() + found.sum(axis=1)
        if self._labelled.intersection((s.model, s.route) for s in part):
            guessed = self._unaided[:, at] + lean + random.normal(0, apart, (DRAWS, 1))
            unaided = random.binomial(messages.astype(np.int64), _chance(guessed)).sum(axis=1)
        likeliest = hateful.sum() + np.clip(rest * chances, least, most).sum()
        return Hate(int(messages.sum()), float(likeliest), draws, unaided)


def _fit(strata: Strata, random: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Each stratum's likeliest log odds, and draws of them with the labels and without."""
    scores = _score_log_odds(strata)
    prior = _covariance(scores, list(strata))
    stiffness = np.linalg.inv(prior)
    weight, hateful = _columns(strata, "weight", "hateful_weight")

    def density(errors: Floats) -> Floats:
        pull: Floats = (errors @ stiffness * errors).sum(axis=-1) / 2
        return _log_likelihood(scores + errors, strata) - pull

    error = np.zeros(len(strata))
    for _ in range(100):
        chances = _chance(scores + error)
        curvature = stiffness + np.diag(weight * chances * (1 - chances))
        step = np.linalg.solve(curvature, hateful - weight * chances - stiffness @ error)
        # Newton's full step overshoots where labels flatly contradict the model.
        error += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break

    # Drawn from a Gaussian about the mode, then resampled to restore the posterior's skew.
    noise = random.standard_normal((DRAWS, len(strata)))
    errors = error + noise @ np.linalg.cholesky(np.linalg.inv(curvature)).T
    kept = _resample(density(errors) + (noise**2).sum(axis=1) / 2, random)
    return scores + error, scores + errors[kept], scores + noise @ np.linalg.cholesky(prior).T


def _covariance(scores: Floats, strata: list[Stratum]) -> Floats:
    unflagged = np.array([not stratum.flagged for stratum in strata])
    distance = (scores[:, None] - scores) / _REACH
    covariance: Floats = (
        _SHARED**2
        + _NEARBY**2 * np.exp(-(distance**2) / 2)
        + _UNFLAGGED**2 * np.outer(unflagged, unflagged)
        + _OWN**2 * np.eye(len(strata))
    )
    return covariance


def _log_likelihood(log_odds: Floats, strata: Strata) -> Floats:
    weight, hateful = _columns(strata, "weight", "hateful_weight")
    likelihood: Floats = log_odds @ hateful - np.logaddexp(0, log_odds) @ weight
    return likelihood


def _resample(log_weights: Floats, random: np.random.Generator) -> NDArray[np.int64]:
    weights = np.exp(log_weights - log_weights.max())
    return random.choice(len(weights), DRAWS, p=weights / weights.sum())


def _score_log_odds(strata: Strata) -> Floats:
    score_sum, messages = _columns(strata, "score_sum", "messages")
    mean = np.clip(score_sum / messages, _SMALLEST_SCORE, 1 - _SMALLEST_SCORE)
    log_odds: Floats = np.log(mean / (1 - mean))
    return log_odds


def _chance(log_odds: Floats) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chance


def _columns(strata: Strata, *names: str) -> Floats:
    return np.array([[getattr(tally, name) for tally in strata.values()] for name in names], float)
