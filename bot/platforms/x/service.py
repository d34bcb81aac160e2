"""Put the X adapter together, and keep each of its parts running."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from bot import clock
from bot.config import Config, Secrets
from bot.config.x import XConfig
from bot.domain.settings import Settings
from bot.domain.step import Announcement
from bot.errors import UserError
from bot.moderation.core import Moderation
from bot.platforms.x import failures
from bot.platforms.x.account import Account
from bot.platforms.x.api import Api, open_api
from bot.platforms.x.backlog import Backlog
from bot.platforms.x.checks import notes_on
from bot.platforms.x.failures import Backoff, XError
from bot.platforms.x.intake import FEED, Intake
from bot.platforms.x.keys import Keys, read_keys
from bot.platforms.x.ledger import Ledger
from bot.platforms.x.mentions import poll_mentions
from bot.platforms.x.platform import XPlatform
from bot.platforms.x.reader import MENTIONS, SEARCH, Reader
from bot.platforms.x.stream import KeywordStream
from bot.store import x as store
from bot.store.engine import Unavailable
from bot.store.leases import run_alone
from bot.store.x import Meter

log = logging.getLogger(__name__)

Part = Callable[[], Awaitable[None]]
# Longer than any feed looks back.
_MEMORY = timedelta(days=3)
_STANDBY_SECONDS = 2


async def serve(config: Config, secrets: Secrets, moderation: Moderation) -> None:
    """Runs until cancelled. Raises UserError if X refuses the keys, the credit or the app.

    Of several processes, one reads X and the others stand by.
    """
    keys = read_keys(config.x, secrets)
    for note in notes_on(config.x, secrets):
        log.warning("X: %s", note)
    # It outlasts an outage of the database, with the spend that it could not save.
    ledger = Ledger(moderation.db, config.x)

    async def take_over() -> None:
        log.info("X runs in this process.")
        await _set_up_feed(config.x, moderation, has_discord="DISCORD_TOKEN" in secrets)
        await ledger.load()
        await _run(config, keys, ledger, moderation)

    while True:
        with suppress(Unavailable):  # The worker reports a database that is down.
            await run_alone(moderation.db, "X", take_over)
        await failures.pause(_STANDBY_SECONDS)


async def _run(config: Config, keys: Keys, ledger: Ledger, moderation: Moderation) -> None:
    intake = Intake(moderation, keys.account_id, warns=config.x.warn)
    platforms = moderation.worker.platforms
    async with open_api(config.x.api_url, keys) as api:
        account = Account(api, moderation.db, ledger, config.x.prices) if keys.user else None
        mentions = Reader(MENTIONS, ledger, intake)
        platform = XPlatform(
            account, lambda: platforms.get("discord"), lambda: mentions.page_size > 0
        )
        parts = await _keyword_parts(config.x, api, ledger, intake, moderation)
        parts["saving the spend"] = ledger.keep_saved
        parts["upkeep"] = partial(_upkeep, ledger, moderation)
        if config.x.mentions_budget_usd:
            seconds = config.x.mentions_poll_seconds
            parts["mentions"] = partial(poll_mentions, api, mentions, ledger, moderation, seconds)
        if account:
            parts["undoing"] = partial(_undo, account)

        platforms["x"] = platform
        moderation.pipeline.observers.append(intake.observe)
        tasks = [asyncio.create_task(_keep_running(*part)) for part in parts.items()]
        try:
            # Not `gather`, which would cancel them too: a second cancellation can hang aiosqlite.
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
            await asyncio.gather(*ended)
        except UserError as error:
            await _tell_moderators(platform, moderation, error)
            raise
        finally:
            del platforms["x"]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            moderation.pipeline.observers.remove(intake.observe)
            await ledger.save()
            await intake.remember_judged()


async def _set_up_feed(config: XConfig, moderation: Moderation, *, has_discord: bool) -> None:
    known = moderation.communities.get(FEED)
    settings = (known.settings if known else Settings()).changed(
        mode=config.mode,
        log_channel=config.discord_channel if has_discord else None,
        notices=config.warn,
        dms=False,
        timeouts=config.mute,
        ladder=config.mute_minutes,
        restore_on_overturn=True,
    )
    await moderation.communities.update(FEED, name="X", settings=settings)


async def _keyword_parts(
    config: XConfig, api: Api, ledger: Ledger, intake: Intake, moderation: Moderation
) -> dict[str, Part]:
    backlog = Backlog(moderation.db, api, intake, Reader(SEARCH, ledger, intake))
    await backlog.load()
    stream = KeywordStream(api, ledger, backlog, moderation.communities)
    return {
        "the stream's rules": partial(stream.run, config.keywords),
        "judging the stream": backlog.judge,
        "filling gaps": backlog.fill_gaps,
    }


async def _keep_running(what: str, part: Part) -> None:
    backoff = Backoff()
    while True:
        try:
            return await part()
        except Unavailable as error:
            log.error("X: %s failed, and will start again. %s", what, error)
            await failures.pause(5)
        except UserError:
            raise
        except XError as error:
            error.stop_if_fatal(what)
            await backoff.wait(what, error)
        except Exception:
            log.exception("X: %s failed, and will start again.", what)
            await failures.pause(30)


async def _upkeep(ledger: Ledger, moderation: Moderation) -> None:
    while True:
        for spend in map(ledger.today, Meter):
            if spend.budget_usd or spend.quantity:
                log.info("X %s: %s.", spend.meter, spend)
        async with moderation.db.write([FEED]) as conn:
            await store.forget_seen(conn, before=clock.now() - _MEMORY)
        await failures.pause(3600)


async def _undo(account: Account) -> None:
    while True:
        await account.undo_what_is_due()
        await failures.pause(30)


async def _tell_moderators(platform: XPlatform, moderation: Moderation, error: UserError) -> None:
    """At once and once only, since X's queued steps now wait for a restart."""
    if community := moderation.communities.get(FEED):
        note = Announcement(title="X has stopped", text=str(error))
        with suppress(Exception):
            await asyncio.wait_for(platform.announce(note, community), 5)
