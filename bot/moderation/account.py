"""A case in plain words and as a record, the same for cards, the dashboard and exports."""

from typing import Any

from bot.domain.case import Case, Event, EventKind, Ruling, Trigger
from bot.domain.message import Source
from bot.domain.step import CaseFile, Notice, Step, StepKind, StepState
from classifier.verdict import Action

REASONS = {
    Trigger.HATE: "Scored as likely hate",
    Trigger.SLUR: "A slur with no context",
    Trigger.WORD: "Holds a term listed here",
    Trigger.PROFANITY: "Holds profanity that is ruled out here",
    Trigger.OFFENSIVE: "Scored as likely offensive",
    Trigger.REPORT: "Reported by a member",
    Trigger.MISSED: "Marked as hate by a moderator",
    Trigger.SAMPLE: "Not flagged; drawn at random to measure misses",
}
SOURCES = {
    Source.MESSAGE: "message",
    Source.FORWARD: "forwarded message, which may be a report",
    Source.FILE: "attached file",
    Source.BOT: "another bot's post",
    Source.TITLE: "thread title",
    Source.NICKNAME: "nickname",
}
RULINGS = {
    Ruling.HATE: "Hate",
    Ruling.NOT_HATE: "Not hate",
    Ruling.PASS: "Let it pass",
    Ruling.DELETE: "Delete",
    Ruling.TIMEOUT: "Timeout",
}
EXPORT_COLUMNS = (
    *("id", "platform", "community_id", "channel_id", "thread_id", "message_id", "created_at"),
    *("author_id", "author_name", "source", "trigger", "action", "enforced", "removed"),
    *("status", "label", "hate", "offensive", "route", "category", "model", "sample_chance"),
    *("raid_id", "text"),
)

# What to do, and what was done.
_DEEDS = {
    StepKind.DELETE: ("delete the message", "Deleted the message"),
    StepKind.RESTORE: ("restore the message", "Restored the message"),
    StepKind.TIMEOUT: ("time the author out", "Timed the author out"),
    StepKind.LIFT: ("lift the timeout", "Lifted the timeout"),
    Notice.WARNED: ("warn the author", "Warned the author"),
    Notice.REMOVED: ("tell the author", "Told the author"),
    Notice.OVERTURNED: ("tell the author of the overturn", "Told the author of the overturn"),
    Notice.APPEAL_DECLINED: ("answer the appeal", "Told the author that the appeal failed"),
}
# X lets a bot hide a reply, mute its author and answer it. Nobody is told of anything else.
_DEEDS_ON_X = {
    StepKind.DELETE: ("hide the reply", "Hid the reply"),
    StepKind.RESTORE: ("unhide the reply", "Unhid the reply"),
    StepKind.TIMEOUT: ("mute the author", "Muted the author"),
    StepKind.LIFT: ("end this case's mute", "Ended this case's mute"),
    Notice.WARNED: ("warn the author in a reply", "Warned the author in a reply"),
}
_RULINGS_ON_X = RULINGS | {Ruling.DELETE: "Hide", Ruling.TIMEOUT: "Mute"}


def ruling_name(ruling: Ruling, case: Case) -> str:
    return (_RULINGS_ON_X if case.community.platform == "x" else RULINGS)[ruling]


def deeds(file: CaseFile) -> list[str]:
    """What was done, would have been done, or could not be done, a line each."""
    lines = [line for step in file.steps if (line := _deed(step))]
    case = file.case
    if not case.actionable and case.action.harshness > Action.REVIEW.harshness:
        lines.append("Flagged only: a bot can act only on replies to its own account, given keys.")
    if case.raid_id is not None:
        lines.append("Part of a raid, in which authors get no notice.")
    return lines or ["Sent for review only."]


def _deed(step: Step) -> str | None:
    known = _DEEDS_ON_X if step.community.platform == "x" else _DEEDS
    wording = known.get(step.details.notice or step.kind)
    if wording is None or step.state is StepState.CANCELLED:
        return None
    verb, done = (f"{words} by DM" if step.details.by_dm else words for words in wording)
    if step.state is StepState.DONE:
        return f"{done}."
    if step.state is StepState.SIMULATED:
        return f"Would {verb} (watch mode)."
    if step.state is StepState.FAILED:
        return f"Could not {verb}: {step.problem}."
    return f"Waiting to {verb}: {step.problem}." if step.problem else f"About to {verb}."


def happening(event: Event) -> str:
    if event.ruling:
        return f"Ruled: {RULINGS[event.ruling].lower()}"
    return "Edited" if event.kind is EventKind.EDITED else event.kind.capitalize()


def as_record(case: Case) -> dict[str, Any]:
    """A row of `EXPORT_COLUMNS`. The text and author are null once erased."""
    derived = {
        "id": str(case.id),
        "platform": case.community.platform,
        "community_id": case.community.id,
        "created_at": case.created_at.isoformat(timespec="seconds"),
        "author_id": case.author and case.author.id,
        "author_name": case.author and case.author.name,
        "raid_id": case.raid_id and str(case.raid_id),
        "text": case.evidence and case.evidence.text,
    }
    return {key: derived[key] if key in derived else getattr(case, key) for key in EXPORT_COLUMNS}
