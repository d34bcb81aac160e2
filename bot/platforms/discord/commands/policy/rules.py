"""What is done about hate, profanity and offensive text, in the server or in one channel."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, Literal

import discord
from discord import app_commands

from bot.domain.message import Place
from bot.domain.settings import ExactThresholds, Override, Rules, Sensitivity, Settings
from bot.errors import UserError
from bot.moderation.profanity_rules import with_rule
from bot.platforms.discord.commands.policy.proposals import propose
from bot.platforms.discord.commands.policy.wording import action_words, profanity_words
from bot.platforms.discord.interactions import Interaction
from classifier.verdict import Action, Category, Severity

# Not a thread, which inherits from its channel, nor a category, which passes nothing on.
Channel = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel | discord.StageChannel
ActionName = Literal["none", "review", "warn", "delete"]
Score = app_commands.Range[float, 0.0, 1.0]

_ONE_CHANNEL = "Only in this channel and its threads. Default: the whole server"


@app_commands.command(description="Choose how readily the bot acts on hate")
@app_commands.describe(
    preset="strict acts more often, and is wrong more often", channel=_ONE_CHANNEL
)
async def sensitivity(
    interaction: Interaction,
    preset: Literal["lenient", "standard", "strict"],
    channel: Channel | None = None,
) -> None:
    await _propose_rule(interaction, channel, "hate", preset, lambda _: Sensitivity(preset))


@app_commands.command(description="Set the exact hate score from which each action applies")
@app_commands.describe(
    review="Send for review from this score, between 0 and 1",
    warn="Warn from this score",
    delete="Delete from this score",
    channel=_ONE_CHANNEL,
)
async def thresholds(
    interaction: Interaction,
    review: Score | None = None,
    warn: Score | None = None,
    delete: Score | None = None,
    channel: Channel | None = None,
) -> None:
    options = {"review": review, "warn": warn, "delete": delete}
    given = {name: score for name, score in options.items() if score is not None}
    judge = interaction.client.moderation.judge

    def exact(rules: Rules) -> ExactThresholds:
        if not given:
            raise UserError("Give at least one of review, warn and delete.")
        current = rules.hate.thresholds(judge.classifier.thresholds)
        return ExactThresholds.checked(**asdict(current) | given)

    words = ", ".join(f"{name} from {score:g}" for name, score in given.items())
    note = "Exact thresholds stay put when the model changes. A preset follows it."
    await _propose_rule(interaction, channel, "hate", words, exact, note)


@app_commands.command(description="Choose what to do about swearing, hateful or not")
@app_commands.describe(
    action="What to do. none leaves it alone",
    category="Only words of this kind; other is general swearing. Default: all",
    severity="Only words this bad or worse; severe means slurs. Default: mild",
    channel=_ONE_CHANNEL,
)
@app_commands.choices(
    category=[app_commands.Choice(name=c.replace("_", " "), value=c.value) for c in Category]
)
async def profanity(
    interaction: Interaction,
    action: ActionName,
    category: str | None = None,
    severity: Literal["mild", "strong", "severe"] = "mild",
    channel: Channel | None = None,
) -> None:
    rule = (Category(category) if category else None, Severity[severity.upper()], Action(action))
    words = profanity_words(*rule)
    await _propose_rule(
        interaction, channel, "profanity", words, lambda rules: with_rule(rules.profanity, *rule)
    )


@app_commands.command(description="Choose what to do about insults, hateful or not")
@app_commands.describe(
    action="What to do. none leaves them alone",
    threshold="From this offensive score, between 0 and 1. At first: 0.9",
    channel=_ONE_CHANNEL,
)
async def offensive(
    interaction: Interaction,
    action: ActionName,
    threshold: Score | None = None,
    channel: Channel | None = None,
) -> None:
    given = {"action": action} | ({} if threshold is None else {"threshold": threshold})
    words = action_words(Action(action)) + ("" if threshold is None else f" from {threshold:g}")
    await _propose_rule(
        interaction, channel, "offensive", words, lambda rules: rules.offensive.changed(**given)
    )


@app_commands.command(description="Make a channel follow the server's rules again")
@app_commands.describe(channel="The channel", rule="Only this rule. Default: all three")
async def clear(
    interaction: Interaction,
    channel: Channel,
    rule: Literal["hate", "profanity", "offensive"] | None = None,
) -> None:
    cleared = dict.fromkeys([rule] if rule else Override.model_fields)
    summary = f"{channel.mention} follows the server's {f'{rule} rule' if rule else 'rules'}"
    await propose(interaction, summary, lambda old: _overridden(old, str(channel.id), cleared))


async def _propose_rule(
    interaction: Interaction,
    channel: Channel | None,
    name: str,
    words: str,
    revise: Callable[[Rules], object],
    note: str = "",
) -> None:
    """`revise` gives the new value of the rule `name`, from the rules in force in that place."""

    def edit(old: Settings) -> Settings:
        if channel is None:
            return old.changed(rules=old.rules.changed(**{name: revise(old.rules)}))
        id = str(channel.id)
        return _overridden(old, id, {name: revise(old.rules_for(Place(id)))})

    where = f" in {channel.mention}" if channel else ""
    await propose(interaction, f"{name.capitalize()}{where}: {words}", edit, note=note)


def _overridden(settings: Settings, channel_id: str, rules: dict[str, object]) -> Settings:
    override = settings.overrides.get(channel_id, Override()).changed(**rules)
    overrides = settings.overrides | {channel_id: override}
    return settings.changed(overrides={id: o for id, o in overrides.items() if o != Override()})


COMMANDS: tuple[Any, ...] = (sensitivity, thresholds, profanity, offensive, clear)
