"""Turn a judgement into a case and its first steps, inside the caller's transaction."""

from dataclasses import replace
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.case import Case, EventKind, Evidence, Status, Trigger
from bot.domain.counts import worst_word
from bot.domain.message import Message, Source
from bot.domain.step import Notice
from bot.moderation import raids, sampling, steps
from bot.moderation.judge import Judgement
from bot.moderation.policy import Decision
from bot.store import actions, cases
from bot.store.columns import member_key
from classifier.verdict import Action


async def record(conn: AsyncConnection, judgement: Judgement) -> Case | None:
    """The case that this judgement opened or changed, if any."""
    if judgement.decision.action is Action.NONE:
        return await _sample(conn, judgement)
    earlier, is_same_text = await earlier_case(conn, judgement)
    # Where an edit is a new post, it must be dealt with afresh even if its text is the same.
    message = judgement.message
    # A report can overtake the queue, and must not shield the message from the policy.
    if earlier and earlier.trigger is Trigger.REPORT and earlier.status is Status.OPEN:
        is_same_text = is_same_text and judgement.decision.action is Action.REVIEW
    is_new_post = earlier and message.is_edit and earlier.message_id != message.id
    if earlier and is_same_text and (not is_new_post or earlier.status is Status.OVERTURNED):
        return None
    if earlier and earlier.status.awaits_review and earlier.evidence and earlier.trigger.is_policy:
        case = await _amend(conn, earlier, judgement)
    else:
        case = await open_case(conn, judgement)
        case = await raids.watch(conn, case, judgement.community.settings, message.sent_at)
    if case:
        await _queue_first_steps(conn, case, judgement, earlier)
    return case


async def earlier_case(conn: AsyncConnection, judgement: Judgement) -> tuple[Case | None, bool]:
    """The newest case on this message, and whether it last saw the same text."""
    return await cases.latest_on(conn, _subject_key(judgement.message), _text_key(judgement))


async def open_case(conn: AsyncConnection, judgement: Judgement, **overrides: Any) -> Case:
    message = judgement.message
    platform = message.community.platform
    answered_author = message.answered and message.answered.author_id
    values = {
        "community": message.community,
        "channel_id": message.place.channel_id,
        "thread_id": message.place.thread_id,
        "private_thread": message.place.private_thread,
        "created_at": clock.now(),
        "sent_at": message.sent_at,
        "expires_at": clock.now() + message.retention,
        "sample_chance": 1,
        "actionable": message.actionable,
        "subject_key": _subject_key(message),
        "author": message.author,
        "author_key": member_key(platform, message.author.id),
        "answered_key": answered_author and member_key(platform, answered_author),
    }
    return await cases.add(conn, **{**values, **_findings(judgement), **overrides})


def _findings(judgement: Judgement) -> dict[str, Any]:
    """The part of a case that an edit replaces."""
    message, verdict, words = judgement.message, judgement.verdict, judgement.words
    category, severity = worst_word(verdict.matches)
    texts = [part.text for part in message.parts]
    position = message.parts.index(judgement.part)
    return {
        "message_id": message.id,
        "source": judgement.part.source,
        "hate": verdict.hate,
        "offensive": verdict.offensive,
        "route": verdict.route,
        "model": verdict.model,
        "category": category,
        "severity": severity,
        "uncounted": not message.is_counted,
        "trigger": judgement.decision.trigger,
        "action": judgement.decision.action,
        "enforced": judgement.community.settings.enforces(message),
        "text_key": _text_key(judgement),
        "evidence": Evidence(
            text=judgement.part.text,
            matches=words.own + words.profane,
            before=tuple(texts[:position]),
            after=tuple(texts[position + 1 :]),
            answered=message.answered,
        ),
    }


async def _amend(conn: AsyncConnection, case: Case, judgement: Judgement) -> Case | None:
    """An edited message keeps its open case, which holds the worst version."""
    assert case.evidence
    message = judgement.message
    new = (judgement.decision.action.harshness, judgement.verdict.hate)
    is_new_post = message.id != case.message_id
    if new <= (case.action.harshness, case.hate) and not is_new_post:
        await cases.change(conn, case.id, text_key=_text_key(judgement))
        return None
    await cases.add_event(conn, case, EventKind.EDITED, note=case.evidence.whole_text)
    values = _findings(judgement)
    # Whoever was answered may have had their excerpt erased since.
    values["evidence"] = replace(values["evidence"], answered=case.evidence.answered)
    values["removed"] = case.removed and not is_new_post
    return await cases.change(conn, case.id, **values, revision=case.revision + 1)


async def _queue_first_steps(
    conn: AsyncConnection, case: Case, judgement: Judgement, earlier: Case | None
) -> None:
    first = []
    if case.action is Action.DELETE and case.can_delete:
        first.append(steps.delete(case, automatic=True))
    elif case.action is Action.WARN and case.actionable:
        was_warned = earlier and earlier.id == case.id and earlier.action is Action.WARN
        if case.raid_id is None and not was_warned:
            first += steps.notices(
                case, Notice.WARNED, judgement.community.settings, automatic=True
            )
    await actions.queue(conn, *first, *steps.card(case, after=first))


async def _sample(conn: AsyncConnection, judgement: Judgement) -> Case | None:
    if not judgement.message.is_counted:
        return None
    chance = await sampling.draw(conn, judgement.community, judgement.verdict)
    if chance is None:
        return None
    # Reviewed by link: a clean message leaves no text and no author behind.
    private = ("author", "author_key", "answered_key", "evidence", "text_key", "expires_at")
    drawn = replace(judgement, decision=Decision(Action.NONE, Trigger.SAMPLE))
    case = await open_case(conn, drawn, sample_chance=chance, **dict.fromkeys(private))
    await actions.queue(conn, *steps.card(case))
    return case


def _subject_key(message: Message) -> str:
    kind = message.parts[0].source if not message.parts[0].source.is_in_message else Source.MESSAGE
    return f"{message.community}:{kind}:{message.subject or message.id}"


def _text_key(judgement: Judgement) -> str:
    return f"{_subject_key(judgement.message)}:{judgement.part.text}"
