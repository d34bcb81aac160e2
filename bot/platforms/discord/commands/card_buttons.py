"""The buttons on a case's card."""

import discord

from bot.domain.case import Case, Ruling
from bot.errors import UserError
from bot.moderation import account
from bot.platforms.discord import access, cards
from bot.platforms.discord.interactions import Interaction, defer, handles, reply
from bot.platforms.discord.text import spoiler, text_file

_INLINE_CHARS = 1000


async def _case_for_moderator(interaction: Interaction, case_id: str, *, to_read: bool) -> Case:
    """The case, if it is this server's and the presser is a moderator who may have it."""
    member = access.require_moderator(interaction)
    await defer(interaction)
    moderation = interaction.client.moderation
    case = await moderation.files.get(int(case_id))
    if case and case.community.platform != access.PLATFORM and not to_read:
        # Another platform's cases belong to the server that their cards are sent to.
        owner = moderation.communities.get(case.community)
        log_id = owner and owner.settings.log_channel
        log = member.guild.get_channel(int(log_id)) if log_id else None
        if log and log.permissions_for(member).view_channel:
            return case
    if case is None or case.community != access.community_id(member.guild.id):
        raise UserError(f"This server has no case {int(case_id)}.")
    is_gone = member.guild.get_channel(int(case.channel_id)) is None
    if access.can_see(member, case.place) or (is_gone and not to_read):
        return case
    if is_gone:
        raise UserError("Its channel has been deleted, so only an administrator can read it.")
    raise UserError("That case comes from a channel or private thread that you cannot see.")


@handles("rule")
async def _rule(interaction: Interaction, case_id: str, revision: str, ruling: str) -> None:
    case = await _case_for_moderator(interaction, case_id, to_read=False)
    moderator = access.person(interaction.user)
    reviews = interaction.client.moderation.reviews
    case = await reviews.rule(case.id, int(revision), Ruling(ruling), moderator)
    done = f"Case {case.id} is {case.status}: {account.ruling_name(Ruling(ruling), case).lower()}."
    if case.can_restore and case.evidence and case.community.platform == access.PLATFORM:
        done += " **Repost** on its card puts the text back."
    member = access.require_member(interaction)
    if interaction.message and interaction.message.flags.ephemeral:
        await show_privately(interaction, case, access.can_see(member, case.place), done)
    else:
        await reply(interaction, done)


@handles("repost")
async def _repost(interaction: Interaction, case_id: str) -> None:
    case = await _case_for_moderator(interaction, case_id, to_read=True)
    await interaction.client.moderation.reviews.restore(case.id)
    await reply(interaction, "The text is being reposted under its author's name.")


@handles("text")
async def _show_text(interaction: Interaction, case_id: str) -> None:
    case = await _case_for_moderator(interaction, case_id, to_read=True)
    if case.evidence is None:
        raise UserError("The text has been erased.")
    await show_privately(interaction, case, show_text=True)
    text = case.evidence.whole_text
    if len(text) > _INLINE_CHARS:
        await reply(interaction, file=text_file(text, f"SPOILER_case-{case.id}.txt"))
    elif not cards.shows_whole_text(case.evidence):
        await reply(interaction, embed=discord.Embed(description=spoiler(text, _INLINE_CHARS)))


@handles("open")
async def _open(interaction: Interaction, case_id: str) -> None:
    case = await _case_for_moderator(interaction, case_id, to_read=True)
    await show_privately(interaction, case, show_text=True)


async def show_privately(
    interaction: Interaction, case: Case, show_text: bool, content: str | None = None
) -> None:
    file = await interaction.client.moderation.files.open(case)
    embed = cards.card(file, show_text=show_text)
    view = cards.card_buttons(file.case, show_text=show_text)
    await reply(interaction, content, embed=embed, view=view)
