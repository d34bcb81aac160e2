"""The `hatescreen` command. Each subcommand is the `command` of the module with its name."""

import importlib

import click

COMMANDS = (
    *("demo", "check", "scan"),
    *("init", "run", "doctor", "dashboard", "export", "erase", "models", "backup", "move"),
)


class _LazyGroup(click.Group):
    """Imports only the command asked for, so that `check` does not wait for discord.py."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"bot.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="hatescreen")
def main() -> None:
    """A moderation bot for Discord and X that tells hate from swearing."""
