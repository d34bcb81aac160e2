"""`hatescreen demo`."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.cli.common import Command, config_option
from bot.cli.running import start_logging, stop_on_signal
from bot.config import Config, load_config
from bot.demo.replay import Line, replay
from bot.errors import UserError
from bot.models import active_bundle
from bot.moderation.core import Moderation, open_moderation
from classifier import Classifier
from classifier.verdict import Action

_STYLES = {
    Action.NONE: "dim",
    Action.REVIEW: "yellow",
    Action.WARN: "magenta",
    Action.DELETE: "red",
}


@click.command("demo", cls=Command)
@click.option("--serve", is_flag=True, help="Then serve the dashboard, with the demo's cases.")
@config_option
def command(serve: bool, config_path: Path | None) -> None:
    """Replay a short chat through the real pipeline. Needs no token, and keeps nothing."""
    start_logging()
    config = load_config(config_path)
    classifier = Classifier.load(active_bundle(config))
    with tempfile.TemporaryDirectory(prefix="hatescreen-demo-") as scratch:
        # Only the model and the port are the operator's. Their public_url leads to the real bot.
        web = config.web.model_copy(update={"public_url": None})
        scratch_config = Config(data_dir=Path(scratch), model=config.model, web=web)
        asyncio.run(_demo(scratch_config, classifier, serve))


async def _demo(config: Config, classifier: Classifier, serve: bool) -> None:
    async with open_moderation(config, {}, classifier) as moderation:
        running = asyncio.create_task(moderation.run())
        try:
            _show(await replay(moderation))
            if serve:
                await _serve(config, moderation)
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)


def _show(lines: list[Line]) -> None:
    table = Table("Message", "Profane", "Hate", "Action", "What the bot did", box=None)
    for line in lines:
        verdict, action = line.judgement.verdict, line.judgement.decision.action
        table.add_row(
            Text(line.judgement.part.text),
            "yes" if verdict.profane else "no",
            f"{verdict.hate:.2f}",
            Text(action, _STYLES[action]),
            " ".join(line.deeds),
        )
    console = Console(highlight=False)
    console.print(table)
    flagged = sum(bool(line.deeds) for line in lines)
    swearing = sum(line.judgement.verdict.profane and not line.deeds for line in lines)
    console.print(
        f"\n{len(lines)} messages: {flagged} flagged, {swearing} swearing but left alone."
    )
    console.print('Try your own: hatescreen check "some text"')


async def _serve(config: Config, moderation: Moderation) -> None:
    from bot.jobs import rates
    from bot.web import server, sign_in
    from bot.web.rights import Rights
    from bot.web.site import Site

    for community in moderation.communities:
        await rates.refresh(moderation, community)
    site = Site(config, moderation, Rights(None), None)
    stop = stop_on_signal()
    async with AsyncExitStack() as stack:
        try:
            web = await stack.enter_async_context(server.listening(site, config.web))
        except UserError:
            any_port = config.web.model_copy(update={"port": 0})
            web = await stack.enter_async_context(server.listening(site, any_port))
            click.echo(f"\nPort {config.web.port} is not free, so the demo is on {web.port}.")
        link = await sign_in.operator_link(moderation.db, config.model_copy(update={"web": web}))
        click.echo(f"\nOpen {link}")
        click.echo(
            f"The link works once, within {sign_in.LINK_MINUTES} minutes. Ctrl+C stops this."
        )
        await stop.wait()
