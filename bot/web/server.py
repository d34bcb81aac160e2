"""Put the dashboard, the scoring API and the health checks on one port."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from aiohttp import web

from bot.config import Config, Secrets
from bot.config.web import WebConfig
from bot.errors import UserError
from bot.moderation.core import Moderation
from bot.moderation.platform import Directory
from bot.store import sign_ins
from bot.store.engine import Unavailable
from bot.web import guards, perspective
from bot.web.figures import FIGURES, Figures
from bot.web.health import Health
from bot.web.pages import case, entry, insight, log, operator, try_text
from bot.web.rights import Rights
from bot.web.site import SITE, Site

_SWEEP_SECONDS = 600


async def serve(
    config: Config, secrets: Secrets, moderation: Moderation, directory: Directory | None
) -> None:
    """Run until cancelled."""
    site = Site(config, moderation, Rights(directory), secrets.get("HATESCREEN_API_KEY"))
    async with listening(site, config.web) as bound:
        print(
            f"The dashboard is at {bound.local_url}; `hatescreen dashboard` signs you in.",
            flush=True,
        )
        while True:
            with suppress(Unavailable):  # The pipeline reports a database that is down.
                async with moderation.db.write(()) as conn:
                    await sign_ins.delete_expired(conn)
            await asyncio.sleep(_SWEEP_SECONDS)


@asynccontextmanager
async def listening(site: Site, wanted: WebConfig) -> AsyncIterator[WebConfig]:
    """Gives `wanted` with the port that was taken, which port 0 leaves to the system."""
    # An access log would hold API keys, sign-in links and searches.
    runner = web.AppRunner(application(site), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await _listen(runner, wanted.host, wanted.port)
        yield wanted.model_copy(update={"port": runner.addresses[0][1]})
    finally:
        await runner.cleanup()


def application(site: Site) -> web.Application:
    health = Health(site)
    site.moderation.pipeline.observers.append(health.count_messages)
    site.moderation.worker.observers.append(health.count_step)

    app = web.Application(
        middlewares=[guards.guard_dashboard], client_max_size=guards.MAX_BODY_BYTES
    )
    app[SITE] = site
    app[FIGURES] = figures = Figures(site.moderation)
    app.on_response_prepare.append(guards.add_headers)
    app.add_routes([*entry.routes, *log.routes, *case.routes, *operator.routes])
    app.add_routes([*insight.routes(site, figures), *try_text.routes(site), *health.routes()])
    app.router.add_static("/static", Path(__file__).parent / "static")
    app.router.add_get("/$discovery/rest", perspective.discovery)
    app.add_subapp(perspective.PREFIX, perspective.application(site, health.count_api_answer))
    return app


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, UnicodeError) as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {error}. Change web.host or web.port."
        ) from error
