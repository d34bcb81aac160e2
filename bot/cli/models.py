"""`hatescreen models`: what retraining has made, and the way back."""

import asyncio
from pathlib import Path

import click

from bot.cli.common import Command, config_option
from bot.config import Config, load_config, load_secrets
from bot.models import Listed, Report, list_models, rollback
from bot.models.sharing import sync_once


@click.group("models")
def command() -> None:
    """List the retrained models, or go back to the one before."""


@command.command("list", cls=Command)
@click.option("--reports", is_flag=True, help="Show each gate report in full.")
@config_option
def list_command(reports: bool, config_path: Path | None) -> None:
    """List the models, newest first."""
    for listed in list_models(_synced(config_path)):
        click.echo(f"{listed.model or '-':<12}  {listed.status:<11}  {_origin(listed)}")
        if listed.run:
            click.echo(f"  {listed.run.report.summary}")
            if reports:
                show_checks(listed.run.report)


@command.command("rollback", cls=Command)
@config_option
def rollback_command(config_path: Path | None) -> None:
    """Serve the model before this one. A running bot follows within seconds."""
    outcome = rollback(_synced(config_path))
    _synced(config_path)
    click.echo(outcome)


def _synced(config_path: Path | None) -> Config:
    """On PostgreSQL, no bot need be running on this machine."""
    config = load_config(config_path)
    asyncio.run(sync_once(config, load_secrets(config_path)))
    return config


def _origin(listed: Listed) -> str:
    if not (run := listed.run):
        return listed.source
    return f"{run.at:%Y-%m-%d %H:%M} UTC, {listed.source}"


def show_checks(report: Report) -> None:
    rows = [("", "Check", "Shipped", "Incumbent", "Candidate", "Rule")]
    rows += [
        ("ok" if c.passed else "FAILED", c.name, c.shipped, c.incumbent, c.candidate, c.rule)
        for c in report.checks
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  " + "  ".join(map(str.ljust, row, widths)).rstrip())
