"""What every command shares, the training ones included."""

from pathlib import Path
from typing import Any

import click

from bot.errors import UserError
from classifier import BundleError

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Settings file. Default: ./config.yaml if there is one.",
)


class Command(click.Command):
    """Ends on one line, with no traceback, when the user can mend the cause."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (UserError, BundleError) as error:
            raise click.ClickException(str(error)) from error
