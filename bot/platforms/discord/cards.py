"""What moderators see in the log channel: a case's card, and a raid's alert."""

from collections.abc import Sequence

import discord

from bot import clock
from bot.domain.case import Case, Event, EventKind, Evidence, Raid, RaidTally, Ruling, Status
from bot.domain.community import Community
from bot.domain.message import Source
from bot.domain.step import CaseFile
from bot.moderation import account
from bot.moderation.review import possible_rulings
from bot.platforms.discord.access import PLATFORM
from bot.platforms.discord.interactions import button, view_of
from bot.platforms.discord.text import ago, inert, lines_within, spoiler
from bot.platforms.links import link_to
from classifier.verdict import Action, Match, Span

EXCERPT_CHARS = 700
_WORDS_SHOWN = 8
_EVENTS_SHOWN = 6
_COLOURS = {
    Action.NONE: discord.Colour.light_grey(),
    Action.REVIEW: discord.Colour.gold(),
    Action.WARN: discord.Colour.orange(),
    Action.DELETE: discord.Colour.red(),
}
_STYLES = {Ruling.HATE: discord.ButtonStyle.danger, Ruling.NOT_HATE: discord.ButtonStyle.success}


def card(file: CaseFile, *, show_text: bool) -> discord.Embed:
    case = file.case
    embed = discord.Embed(
        title=f"Case {case.id}: {case.action} ({case.status})",
        colour=_COLOURS[case.action if case.status.awaits_review else Action.NONE],
        timestamp=case.created_at,
    )
    source = "" if case.source is Source.MESSAGE else f" ({account.SOURCES[case.source]})"
    embed.description = f"{account.REASONS[case.trigger]}{source}\n{_text(case, show_text)}"
    where = f"[Open the message]({link_to(case)})"
    if case.community.platform == PLATFORM:
        embed.add_field(name="Author", value=_author(file))
        where = f"<#{case.place.lineage[-1]}>\n{where}"
    embed.add_field(name="Where", value=where)
    embed.add_field(name="Scores", value=f"hate {case.hate:.2f}\noffensive {case.offensive:.2f}")
    if case.evidence and show_text:
        _add_context(embed, case, case.evidence)
    embed.add_field(name="Action", value=lines_within(account.deeds(file)), inline=False)
    if file.events:
        history = [_event(event, show_text) for event in file.events[::-1][:_EVENTS_SHOWN]]
        embed.add_field(name="History, newest first", value=lines_within(history), inline=False)
    return embed.set_footer(text=f"Model {case.model}")


def card_buttons(case: Case, *, show_text: bool) -> discord.ui.View:
    buttons = [
        button(
            account.ruling_name(ruling, case),
            "rule",
            case.id,
            case.revision,
            ruling,
            style=_STYLES.get(ruling, discord.ButtonStyle.secondary),
        )
        for ruling in possible_rulings(case)
    ]
    if (evidence := case.evidence) and case.community.platform == PLATFORM:
        if not show_text or not shows_whole_text(evidence):
            buttons.append(button("Show text", "text", case.id))
        if case.can_restore:
            buttons.append(button("Repost", "repost", case.id))
    return view_of(*buttons)


def shows_whole_text(evidence: Evidence) -> bool:
    return evidence.whole_text == evidence.text and len(evidence.text) <= EXCERPT_CHARS


def listed_words(text: str, spans: Sequence[Span | Match]) -> str:
    words = list(dict.fromkeys(text[span.start : span.end] for span in spans))
    return ", ".join(spoiler(word, 24) for word in words[:_WORDS_SHOWN])


def _text(case: Case, show_text: bool) -> str:
    if case.community.platform != PLATFORM or case.action is Action.NONE:
        return "Follow the link to read it."
    if (evidence := case.evidence) is None:
        return "The text has been erased."
    if not show_text:
        return "Not everyone here can read that channel: press **Show text**."
    starts = [span.start for span in evidence.drivers or ()] + [m.start for m in evidence.matches]
    return spoiler(evidence.text, EXCERPT_CHARS, around=starts[0] if starts else 0)


def _author(file: CaseFile) -> str:
    author = file.case.author
    if author is None:
        return "Not kept"
    name = spoiler(author.name, 80) if file.case.source is Source.NICKNAME else inert(author.name)
    if not author.is_member:
        return f"{name} (webhook or bot)"
    if file.case.source is Source.TITLE:
        return f"Started by <@{author.id}>"
    return f"<@{author.id}> ({name})\nLive strikes: {file.strikes}"


def _add_context(embed: discord.Embed, case: Case, evidence: Evidence) -> None:
    if drivers := listed_words(evidence.text, evidence.drivers or ()):
        embed.add_field(name="Words that drove the score", value=drivers)
    if matched := listed_words(evidence.text, evidence.matches):
        embed.add_field(name="Listed words", value=matched)
    if answered := evidence.answered:
        value = f"[This message]({link_to(case, answered.message_id)})"
        if answered.excerpt:
            value += f" by <@{answered.author_id}>: {spoiler(answered.excerpt, 200)}"
        embed.add_field(name="In reply to", value=value, inline=False)


def _event(event: Event, show_text: bool) -> str:
    line = account.happening(event)
    if event.actor:
        is_member = event.actor.is_member and event.actor.id.isdecimal()
        line += f", by <@{event.actor.id}>" if is_member else f", by {inert(event.actor.name)}"
    line += f" {ago(event.at)}"
    if event.note and show_text:
        was = "it said " if event.kind is EventKind.EDITED else ""
        line += f": {was}{spoiler(event.note, 200)}"
    return line


def raid_alert(raid: Raid, tally: RaidTally, community: Community) -> discord.Embed:
    is_over = raid.ends_at <= clock.now()
    lines = [
        f"{tally.cases:,} flagged messages from {tally.members:,} accounts, since "
        f"{ago(raid.started_at)}.",
        f"Taken down: {tally.removed:,}.",
    ]
    if not community.settings.enforcing:
        lines[-1] = f"Would take down {tally.not_removed:,} (watch mode)."
    elif tally.not_removed:
        lines.append(f"Still up, though the policy says delete: {tally.not_removed:,}.")
    lines.append("Each has its case, with no card or public notice.")
    if not is_over:
        lines.append("Raid mode ends by itself once the flags slow down.")
    embed = discord.Embed(
        title="Raid over" if is_over else "Raid under way",
        description="\n".join(lines),
        colour=_COLOURS[Action.NONE if is_over else Action.DELETE],
    )
    channels = lines_within([f"<#{channel_id}>" for channel_id in tally.channel_ids], 500)
    return embed.add_field(name="Channels", value=channels)


def status_word(case: Case) -> str:
    label = f", {case.label.replace('_', ' ')}" if case.label else ""
    return f"**{case.status}**" if case.status is Status.APPEALED else f"{case.status}{label}"
