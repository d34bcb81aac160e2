"""What an author can do about a case: ask why, and appeal."""

import discord
from discord import app_commands

from bot.domain.case import Case, Status
from bot.errors import UserError
from bot.moderation import account
from bot.moderation.review import MAX_APPEAL_CHARS
from bot.platforms.discord import access
from bot.platforms.discord.cards import listed_words
from bot.platforms.discord.interactions import (
    Interaction,
    button,
    component_id,
    defer,
    handles,
    rate_limited,
    reply,
    view_of,
)
from bot.platforms.discord.text import spoiler
from bot.store import cases
from bot.store.cases import CaseFilter
from bot.store.columns import member_key
from classifier.verdict import Action

_RECENT_CASES = 50


@app_commands.command(name="appeal", description="Ask the moderators to look again at an action")
@app_commands.describe(
    reason="Why you think that it was a mistake",
    case="The case's number. Default: your latest",
)
@rate_limited(3)
async def command(
    interaction: Interaction,
    reason: app_commands.Range[str, 1, MAX_APPEAL_CHARS] = "",
    case: app_commands.Range[int, 1, 2**31 - 1] | None = None,
) -> None:
    await defer(interaction)
    found = await (_own_case(interaction, case) if case else _latest_case(interaction))
    await _appeal(interaction, found.id, reason)


@handles("why")
async def _why(interaction: Interaction, case_id: str) -> None:
    await defer(interaction)
    case = await _own_case(interaction, int(case_id))
    case = (await interaction.client.moderation.files.open(case)).case
    reason = f"{account.REASONS[case.trigger]} (hate score {case.hate:.2f})."
    embed = discord.Embed(
        title=f"Case {case.id}",
        description=f"{reason} The bot can be wrong: if it is, appeal and a person will look.",
    )
    if evidence := case.evidence:
        embed.description = f"{embed.description}\n{spoiler(evidence.text, 700)}"
        if spans := evidence.drivers or evidence.matches:
            embed.add_field(name="Words that counted", value=listed_words(evidence.text, spans))
    await reply(interaction, embed=embed, view=view_of(button("Appeal", "appeal", case.id)))


@handles("appeal")
async def _appeal_button(interaction: Interaction, case_id: str) -> None:
    case = await _own_case(interaction, int(case_id))
    form = discord.ui.Modal(
        title=f"Appeal case {case.id}", custom_id=component_id("appeal-form", case.id)
    )
    form.add_item(
        discord.ui.TextInput(
            label="Why was it a mistake?",
            style=discord.TextStyle.paragraph,
            required=False,
            max_length=MAX_APPEAL_CHARS,
        )
    )
    form.stop()  # Like a button, it is answered by its ID, and so after a restart too.
    await interaction.response.send_modal(form)


@handles("appeal-form")
async def _appeal_form(interaction: Interaction, case_id: str, reason: str) -> None:
    await defer(interaction)
    case = await _own_case(interaction, int(case_id))
    await _appeal(interaction, case.id, reason)


async def _appeal(interaction: Interaction, case_id: int, reason: str) -> None:
    reviews = interaction.client.moderation.reviews
    await reviews.appeal(case_id, access.person(interaction.user), reason)
    await reply(interaction, f"Your appeal of case {case_id} is with the moderators.")


async def _own_case(interaction: Interaction, case_id: int) -> Case:
    case = await interaction.client.moderation.files.get(case_id)
    is_here = case and (
        case.community.platform == access.PLATFORM
        and interaction.guild_id in (None, int(case.community.id))
    )
    if not (case and is_here and case.member and case.member.id == str(interaction.user.id)):
        raise UserError("That is only for the message's author, while its case is kept.")
    return case


async def _latest_case(interaction: Interaction) -> Case:
    """In a DM, which is all that a timed-out member has, any server's."""
    wanted = CaseFilter(
        community=access.community_id(interaction.guild_id) if interaction.guild_id else None,
        author_key=member_key(access.PLATFORM, str(interaction.user.id)),
        statuses=[Status.OPEN, Status.UPHELD],
    )
    async with interaction.client.moderation.db.read() as conn:
        found = await cases.search(conn, wanted, limit=_RECENT_CASES)
    for case in found:
        was_warned = case.enforced and case.action is Action.WARN
        if case.removed or was_warned or case.status is Status.UPHELD:
            return case
    raise UserError("There is no warning or deletion of yours left to appeal.")
