"""`/policy`: what a server does about which text. Every change is previewed before it applies."""

from discord import Permissions, app_commands

from bot.platforms.discord.commands.policy import conduct, record, rules, scope

command = app_commands.Group(
    name="policy",
    description="See or change what the bot does here",
    guild_only=True,
    default_permissions=Permissions(manage_guild=True),
)
for subcommand in (*record.COMMANDS, *rules.COMMANDS, *scope.COMMANDS, *conduct.COMMANDS):
    command.add_command(subcommand)
