"""A made-up flag log and its counters, stored as the bot would store them."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from sqlalchemy import insert

from benchmarks.servers import Server, Servers, falling
from bot import clock
from bot.domain.case import Evidence, Label, Status, Trigger
from bot.domain.counts import OFFENSIVE_BANDS, Cell, Count, band_of
from bot.domain.message import CommunityId, Person, Source
from bot.store import counters
from bot.store.columns import member_key
from bot.store.engine import Database
from bot.store.opening import DATABASE_FILE, open_database
from bot.store.schema.core import cases
from classifier import Classifier
from classifier.verdict import Category, Route, Severity, Span

MESSAGES_A_CASE = 40
AUTHORS = 500
_QUIET_CASES = 10
_TEXT = "those people are dreadful, and so is everyone who sticks up for them on here #rant "


async def store(servers: Servers, model: Classifier, count: int, days: int) -> None:
    """The first server gets `count` cases over `days`, and each other server one quiet day."""
    busy, *quiet = servers.all
    async with open_database(servers.config, {}) as db:
        await _store_day(db, busy, model, -(-count // days), days_ago=days - 1)
        _copy_that_day(servers.config.data_dir / DATABASE_FILE, days)
        for server in quiet:
            await _store_day(db, server, model, _QUIET_CASES, days_ago=1)
        await db.wipe_deleted()


def _message(draw: Random, channels: Sequence[str], model: str, hate: float) -> dict[str, Any]:
    category = draw.choices([None, *Category], [90, *[0.4] * 9, 6])[0]
    return {
        "channel_id": draw.choices(channels, cum_weights=falling(len(channels)))[0],
        "model": model,
        "route": Route.SCREENED if category else Route.UNSCREENED,
        "category": category,
        "severity": Severity.STRONG if category else None,
        "hate": hate,
        "offensive": min(hate + draw.random() ** 4 / 2, 1),
    }


def _case(draw: Random, community: CommunityId, author_id: str, moment: datetime) -> dict[str, Any]:
    status = draw.choices(list(Status), [60, 1, 30, 9])[0]
    return {
        **dict.fromkeys(("private_thread", "uncounted"), False),
        **dict.fromkeys(("actionable", "enforced"), True),
        "community": community,
        "message_id": str(draw.getrandbits(60)),
        "source": Source.MESSAGE,
        "created_at": moment,
        "expires_at": clock.now() + timedelta(days=1),
        "sample_chance": 1,
        "trigger": Trigger.HATE,
        "status": status,
        "label": {Status.UPHELD: Label.HATE, Status.OVERTURNED: Label.NOT_HATE}.get(status),
        "author": Person(author_id, f"member{author_id[-3:]}"),
        "author_key": member_key(community.platform, author_id),
        "evidence": Evidence(_TEXT * draw.randint(1, 3), drivers=(Span(17, 25),)),
    }


async def _store_day(
    db: Database, server: Server, model: Classifier, count: int, days_ago: int
) -> None:
    draw, review = Random(0), model.thresholds.review
    start = clock.now().replace(hour=0, minute=0, second=0) - timedelta(days=days_ago)
    names = {(server.id, str(channel.id)): channel.name for channel in server.channels}
    channels = [channel_id for _, channel_id in names]
    scores = [draw.uniform(review, 1) for _ in range(count)]
    scores += [review * draw.random() ** 12 for _ in range(count * (MESSAGES_A_CASE - 1))]
    messages = [_message(draw, channels, model.model, hate) for hate in scores]
    counts: dict[tuple[CommunityId, Cell], Count] = {}
    for each in messages:
        bands = band_of(each["hate"]), band_of(each["offensive"], OFFENSIVE_BANDS)
        kind = each["model"], each["route"], *bands, each["category"], each["severity"]
        key = server.id, Cell(each["channel_id"], start.date(), *kind)
        counted, hate_sum = counts.get(key, (0, 0))
        counts[key] = Count(counted + 1, hate_sum + each["hate"])
    authors = [str(member.id) for member in server.members]
    authors += [str(10**17 + number) for number in range(AUTHORS - len(authors))]
    rows = [
        message
        | _case(draw, server.id, authors[n % AUTHORS], start + timedelta(days=n / count * 0.99))
        | {"action": model.thresholds.action_for(message["hate"])}
        for n, message in enumerate(messages[:count])
    ]
    async with db.write() as conn:
        await conn.execute(insert(cases), rows)
        await counters.add(conn, counts)
        await counters.name_channels(conn, names)


def _copy_that_day(path: Path, days: int) -> None:
    """The cases' scores are nudged, so that no query can group them."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA cache_size = -500000")
        for table, moment in (("cases", "created_at"), ("counters", "day")):
            db.execute(f"CREATE TEMP TABLE one_{table} AS SELECT * FROM {table}")
            names = [f'"{row[1]}"' for row in db.execute(f"PRAGMA table_info({table})")]
            changed = {
                '"id"': "NULL",
                '"offensive"': "offensive * (1 - :day * 1e-9)",
                f'"{moment}"': f"date({moment}, :day || ' days') || substr({moment}, 11)",
            }
            values = ", ".join(changed.get(name, name) for name in names)
            db.executemany(
                f"INSERT INTO {table} SELECT {values} FROM one_{table}",
                [{"day": day} for day in range(1, days)],
            )
