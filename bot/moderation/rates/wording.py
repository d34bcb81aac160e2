"""Rates in plain words and as a chart's panels: the same in /stats, the report and `scan`."""

from collections.abc import Iterator, Mapping
from datetime import date

from bot.charts import Bars, Lines
from bot.domain.community import Calibration
from bot.domain.rates import Estimate, Rates, Report, Suggestion, percent
from bot.moderation.rates.estimate import MIN_MESSAGES
from classifier.verdict import Action, Category, Route

# A field of `Rates`: its name in words, and as Teh and Cheng write it.
FIGURES = {
    "profane": ("Messages with profanity", "prob(f)"),
    "hate_if_profane": ("Hate among those", "prob(h|f)"),
    "hate_if_not_profane": ("Hate among the rest", "prob(h|not f)"),
    "hate_and_profane": ("Both hate and profane", "prob(h and f)"),
    "hate": ("Hate in all", "prob(h)"),
    "missed_by_filter": ("Hate a word filter misses", "prob(not f|h)"),
}
# Fewer labels than this on random samples say next to nothing about misses.
ENOUGH_LABELS = 30
_SIDES = {Route.SCREENED: "with profanity", Route.UNSCREENED: "without profanity"}
_CHARTED_CATEGORIES = 5


def figure(estimate: Estimate | None) -> str:
    return str(estimate or "too little data")


def footing(estimate: Estimate) -> str:
    if estimate.on_people is None:
        return "counted"
    people = round(100 * estimate.on_people)
    return f"{people}% labels, {100 - people}% model" if people else "model only"


def category_name(category: Category) -> str:
    return (
        "General swearing"
        if category is Category.OTHER
        else category.replace("_", " ").capitalize()
    )


def meaning(rates: Rates) -> str:
    """One sentence."""
    if rates.hate is None:
        return (
            f"Too little data: rates need {MIN_MESSAGES} messages, and this has {rates.messages:,}."
        )
    on_people = (rates.hate_if_profane or rates.hate).on_people or 0
    lead = "Here" if on_people >= 0.5 else "Going mostly by the model"
    if not rates.labels:
        lead = "Going by the model alone"
    if rates.hate_if_profane is None:
        return (
            f"{lead}, about {percent(rates.hate.value)} of messages are hate, "
            "and too few hold profanity to say what a word filter would do."
        )
    hateful = rates.hate_if_profane.value
    sentence = (
        f"{lead}, about {percent(hateful)} of messages with profanity are hate, so a word filter "
        f"would be wrong about {percent(1 - hateful)} of what it caught"
    )
    if missed := rates.missed_by_filter:
        sentence += f" and would miss {percent(missed.low)} to {percent(missed.high)} of the hate"
    return f"{sentence}."


def misses(rates: Rates, sampling: bool) -> str:
    if rates.sample_labels >= ENOUGH_LABELS:
        return f"Misses are measured by {rates.sample_labels:,} labels on random samples."
    advice = (
        "Label the samples in the log channel."
        if sampling
        else "An admin can turn on `/policy sampling`."
    )
    return (
        f"Misses are unmeasured: that takes {ENOUGH_LABELS} labels on unflagged messages drawn at "
        f"random, and there are {rates.sample_labels or 'none'}. {advice}"
    )


def overturned(report: Report) -> str:
    if not report.reviewed:
        return f"Flags: {report.flags:,}, none reviewed."
    return (
        f"Flags: {report.flags:,}. Of {report.reviewed:,} reviewed, {report.overturned:,} "
        f"({percent(report.overturned / report.reviewed)}) overturned."
    )


def caution(calibration: Calibration, model: str) -> str | None:
    sides = [_SIDES[route] for route, shift in calibration.shifts.items() if shift < 0]
    if calibration.model != model or not sides:
        return None
    return (
        "Your labels have made warnings and deletions rarer for messages "
        f"{' and '.join(sides)}. What is held back still goes to review."
    )


def change(suggestion: Suggestion) -> str:
    before, after = getattr(suggestion.before, suggestion.action), suggestion.threshold
    return f"{suggestion.action.capitalize()} from a hate score of {after:g} instead of {before:g}"


def proposal(suggestion: Suggestion) -> str:
    extra = "deletions" if suggestion.action is Action.DELETE else "warnings"
    return (
        f"{change(suggestion)}. Going by {suggestion.labels:,} of your labels, "
        f"{figure(suggestion.precision)} of the extra {extra} would be hate."
    )


def rows(rates: Rates) -> Iterator[tuple[str, str, str, str]]:
    """Each figure's name, symbol, value with interval, and what it rests on."""
    for field, (name, symbol) in FIGURES.items():
        estimate = getattr(rates, field)
        yield name, symbol, figure(estimate), footing(estimate) if estimate else ""


def summary(report: Report, sampling: bool) -> str:
    """The whole of a report but its channels, in Markdown."""
    rates = report.overall
    if rates.hate is None:
        return f"{meaning(rates)}\n\n{overturned(report)}\n{misses(rates, sampling)}"
    figures = [
        f"{name}: **{value}** · {basis}" if basis else f"{name}: {value}"
        for name, _, value, basis in rows(rates)
    ]
    size = f"Messages: {rates.messages:,}. Labels: {rates.labels:,}. Ranges are 95% intervals."
    notes = [size, overturned(report), misses(rates, sampling)]
    return "\n\n".join([meaning(rates), "\n".join(figures), "\n".join(notes)])


def panels(report: Report, history: Mapping[date, Rates]) -> list[Lines | Bars]:
    """The two conditional rates, over time if there is any, then the first by category."""
    days = {**history, report.day: report.overall}
    titles = {
        "hate_if_profane": "Hate among messages with profanity",
        "hate_if_not_profane": "Hate among messages without",
    }
    found: list[Lines | Bars] = []
    if sum(rates.hate is not None for rates in days.values()) > 1:
        for colour, (field, title) in enumerate(titles.items()):
            points = {day: getattr(rates, field) for day, rates in days.items()}
            found.append(Lines(title, True, colour, series={title: points}))
    else:
        sides = [
            ("With profanity", report.overall.hate_if_profane),
            ("Without", report.overall.hate_if_not_profane),
        ]
        found.append(Bars("Share of messages that are hate", True, bars=sides))
    kinds = [
        (category_name(category), rates.hate_if_profane)
        for category, rates in report.categories.items()
        if rates.hate_if_profane
    ]
    if len(kinds) > 1:
        found.append(Bars("Hate by kind of profanity", True, bars=kinds[:_CHARTED_CATEGORIES]))
    return found
