"""A server's settings in words, a fact to a line."""

from collections.abc import Iterator

import discord

from bot.domain.settings import OffensiveRule, Override, ProfanityRule, Rules, Sensitivity, Settings
from bot.moderation.ladders import ladder_words
from bot.platforms.discord.text import inert
from classifier.verdict import Action, Category, Severity, Thresholds

_WARNING_CHARS = 450  # Escaped, it must still fit a field.


def statements(settings: Settings, guild: discord.Guild, defaults: Thresholds) -> list[str]:
    log, moderators, pinged = settings.log_channel, settings.moderator_role, settings.raid_ping_role
    warning = inert(settings.warning[:_WARNING_CHARS])
    lines = [
        f"**Mode:** {'paused' if settings.paused else settings.mode}",
        f"**Log channel:** {channel_name(guild, log) if log else 'none'}",
        f"**Moderator role:** {role_name(guild, moderators) if moderators else 'none'}",
        *_rules(settings.rules, "", defaults),
        f"**Own terms:** {len(settings.words):,}, and {len(settings.allowed_words):,} allowed",
        f"**Warning:** {warning}{'…' if len(settings.warning) > _WARNING_CHARS else ''}",
        f"**DMs to members:** {on_or_off(settings.dms)}",
        f"**Strikes last:** {settings.strike_days} days",
        f"**Timeout at each strike:** {ladder_words(settings.ladder)}",
        f"**Automatic timeouts:** {on_or_off(settings.timeouts)}",
        f"**A raid is:** {settings.raid_flags} flags in a minute",
        f"**A raid pings:** {role_name(guild, pinged) if pinged else 'nobody'}",
        f"**Sampling:** {sampling_words(settings.sample_rate)}",
    ]
    for id, override in settings.overrides.items():
        lines += _rules(override, f" in {channel_name(guild, id)}", defaults)
    lines += [f"**Exempt:** {channel_name(guild, id)}" for id in sorted(settings.exempt_channels)]
    return lines + [f"**Exempt:** {role_name(guild, id)}" for id in sorted(settings.exempt_roles)]


def channel_name(guild: discord.Guild, id: str) -> str:
    return f"<#{id}>" if guild.get_channel(int(id)) else f"a deleted channel ({id})"


def role_name(guild: discord.Guild, id: str) -> str:
    return f"<@&{id}>" if guild.get_role(int(id)) else f"a deleted role ({id})"


def on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"


def sampling_words(rate: float) -> str:
    return f"up to {rate * 100:g}% of unflagged messages" if rate else "off"


def action_words(action: Action) -> str:
    return "nothing" if action is Action.NONE else action


def profanity_words(category: Category | None, severity: Severity, action: Action) -> str:
    kind = f"category {category.replace('_', ' ')}" if category else "every category"
    level = severity.name.lower() + ("" if severity is Severity.SEVERE else " or worse")
    return f"{action_words(action)} for {kind}, {level}"


def _rules(rules: Rules | Override, where: str, defaults: Thresholds) -> Iterator[str]:
    if rules.hate is not None:
        name = rules.hate if isinstance(rules.hate, Sensitivity) else "exact"
        at = rules.hate.thresholds(defaults)
        levels = (
            f"review from {at.review:.4g}, warn from {at.warn:.4g}, delete from {at.delete:.4g}"
        )
        yield f"**Hate{where}:** {name} ({levels})"
    if rules.profanity is not None:
        for words in _profanity(rules.profanity):
            yield f"**Profanity{where}:** {words}"
    if rules.offensive is not None:
        yield f"**Offensive text{where}:** {_offensive(rules.offensive)}"


def _profanity(rules: tuple[ProfanityRule, ...]) -> list[str]:
    return [profanity_words(r.category, r.severity, r.action) for r in rules] or ["nothing"]


def _offensive(rule: OffensiveRule) -> str:
    return f"{action_words(rule.action)} from {rule.threshold:.4g}"
