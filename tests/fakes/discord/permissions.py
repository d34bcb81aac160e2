"""Discord's permission arithmetic. Only the names of the bits come from discord.py."""

from discord import Permissions

BITS = Permissions.VALID_FLAGS


def bits(*names):
    return sum(BITS[name] for name in names)


def split(changes):
    """Turn {name: True or False} into the bits to allow and the bits to deny."""
    return (
        bits(*(name for name, value in changes.items() if value)),
        bits(*(name for name, value in changes.items() if value is False)),
    )


ALL = Permissions.all().value
INVITE = 1374389660672
NEED_SEND = bits("send_tts_messages", "mention_everyone", "embed_links", "attach_files")
WHILE_TIMED_OUT = bits("view_channel", "read_message_history")
IN_DMS = WHILE_TIMED_OUT | bits("send_messages", "embed_links", "attach_files")
EVERYONE = IN_DMS | bits(
    "add_reactions",
    "change_nickname",
    "connect",
    "create_public_threads",
    "send_messages_in_threads",
    "send_polls",
    "use_application_commands",
)


def in_guild(member):
    guild = member.guild
    held = guild.everyone.permissions
    for role in member.roles:
        held |= role.permissions
    if member is guild.owner or held & BITS["administrator"]:
        return ALL
    return held


def in_channel(member, channel):
    held = in_guild(member)
    if held == ALL:
        return ALL
    # A category's overwrites count only through the copy that its channels hold.
    overwrites = (channel.parent if channel.is_thread else channel).overwrites
    for layer in ([member.guild.everyone], member.roles, [member]):
        found = [overwrites[target] for target in layer if target in overwrites]
        for _, deny in found:
            held &= ~deny
        for allow, _ in found:
            held |= allow
    if member.timed_out:
        held &= WHILE_TIMED_OUT
    if not held & BITS["view_channel"]:
        return 0
    if channel.is_private_thread and not (
        member in channel.members or held & BITS["manage_threads"]
    ):
        return 0
    if not held & BITS[channel.send_permission]:
        held &= ~NEED_SEND
    return held
