"""`/hatecheck`: any member can ask what the bot makes of a text. Nothing is stored."""

import discord
from discord import app_commands

from bot.domain.community import Community
from bot.domain.message import Message, Part, Place
from bot.moderation import account
from bot.moderation.judge import Judgement
from bot.platforms.discord import access, reading
from bot.platforms.discord.cards import listed_words
from bot.platforms.discord.interactions import Interaction, defer, rate_limited, reply
from bot.platforms.discord.text import lines_within, spoiler
from classifier.verdict import Action

_OUTCOMES = {
    Action.NONE: "leave it alone",
    Action.REVIEW: "send it to the moderators for review",
    Action.WARN: "warn its author",
    Action.DELETE: "delete it",
}


@app_commands.command(name="hatecheck", description="See, privately, how a text would be judged")
@app_commands.describe(text="The text to check")
@rate_limited(10)
async def command(interaction: Interaction, text: app_commands.Range[str, 1, 4000]) -> None:
    await defer(interaction)
    moderation = interaction.client.moderation
    id = access.community_id(interaction.guild_id or 0)
    known = moderation.communities.get(id)
    place = reading.place_of(interaction.channel) or Place(str(interaction.channel_id))
    message = Message(id, place, "", access.person(interaction.user), (Part(text),))
    judgement = await moderation.judge.judge_aside(message, known or Community(id))
    drivers = await moderation.judge.explain(text)

    verdict = judgement.verdict
    embed = discord.Embed(title=_headline(judgement), description=spoiler(text, 700))
    embed.add_field(name="Hate", value=f"{verdict.hate:.2f}")
    embed.add_field(name="Offensive", value=f"{verdict.offensive:.2f}")
    embed.add_field(name="Profane", value="yes" if verdict.profane else "no")
    matched = [
        f"{spoiler(text[match.start : match.end], 40)} ({kind})"
        for matches, own in ((judgement.words.own, True), (verdict.matches, False))
        for match in matches
        for kind in ["listed here" if own else match.category.replace("_", " ")]
    ]
    if matched:
        embed.add_field(name="Matched words", value=lines_within(list(dict.fromkeys(matched))))
    if drivers:
        embed.add_field(name="Words that drove the score", value=listed_words(text, drivers))
    embed.add_field(name="Policy", value=_policy(judgement, known), inline=False)
    await reply(interaction, embed=embed)


def _headline(judgement: Judgement) -> str:
    if judgement.decision.action is not Action.NONE:
        return account.REASONS[judgement.decision.trigger]
    if judgement.verdict.action is not Action.NONE:
        return "Possibly hate, but within what is allowed here"
    return "Swearing, but not hate" if judgement.verdict.profane else "Not hate"


def _policy(judgement: Judgement, known: Community | None) -> str:
    outcome = _OUTCOMES[judgement.decision.action]
    if known is None:
        return f"The bot is not set up here. The default policy would {outcome}."
    sentence = f"This server's policy would {outcome}."
    if known.settings.paused:
        return f"{sentence} The bot is paused, so nothing is judged."
    if known.settings.exempts(judgement.message.place):
        return f"{sentence} This channel is exempt, so nothing is judged in it."
    return sentence if known.settings.enforcing else f"{sentence} The bot is only watching."
