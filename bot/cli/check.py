"""`hatescreen check`: judge one text."""

import io
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import load_config
from bot.errors import UserError
from bot.models import active_bundle
from classifier import Classifier, TextTooLongError
from classifier.verdict import Action, Span, Verdict

_MEANINGS = {
    Action.NONE: ("green", "left alone"),
    Action.REVIEW: ("yellow", "shown to moderators"),
    Action.WARN: ("yellow", "its author is warned"),
    Action.DELETE: ("red", "removed, and its author told"),
}


# Chat such as "-_- fine" is a text, not a mistyped option.
@click.command("check", cls=Command, context_settings={"ignore_unknown_options": True})
@click.argument("text")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@config_option
def command(text: str, as_json: bool, config_path: Path | None) -> None:
    """Judge one text, and say what the default policy would do."""
    # Bytes that the terminal's encoding lacks arrive as surrogates, which no tokenizer takes.
    text = text.encode(errors="replace").decode()
    classifier = Classifier.load(active_bundle(load_config(config_path)))
    try:
        verdict = classifier.classify(text)
    except TextTooLongError as error:
        raise UserError(str(error)) from error
    if as_json:
        click.echo(json.dumps(verdict.as_dict()))
        return
    reasons = classifier.explain(text) if verdict.action is not Action.NONE else ()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A Windows pipe has no emoji.
    for heading, value in _describe(text, verdict, reasons):
        click.echo(f"{heading:<10} {value}")


def _describe(text: str, verdict: Verdict, reasons: Sequence[Span]) -> Iterator[tuple[str, str]]:
    colour, meaning = _MEANINGS[verdict.action]
    limits = verdict.thresholds
    yield "Action", f"{click.style(verdict.action.value, fg=colour, bold=True)}: {meaning}"
    yield (
        "Hate",
        f"{verdict.hate:.2f} (review from {limits.review:.2f}, warn from {limits.warn:.2f}, "
        f"delete from {limits.delete:.2f})",
    )
    yield "Offensive", f"{verdict.offensive:.2f}"
    # repr() spells out control and direction characters, so a text cannot steer the terminal.
    words = dict.fromkeys(
        f"{text[match.start : match.end]!r} ({match.category.value}, {match.severity.name.lower()})"
        for match in verdict.matches
    )
    yield "Profanity", ", ".join(words) or "none"
    if verdict.bare_slur:
        yield "Because", "a slur with too little context to judge"
    elif reasons:
        yield "Because", ", ".join(repr(text[span.start : span.end]) for span in reasons)
    yield "Model", f"{verdict.model}, {verdict.route.value} route"
