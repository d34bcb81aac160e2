"""Time the dashboard's pages over a large flag log, on SQLite and loopback.

    python benchmarks/dashboard.py [--cases 1000000] [--days 365] [--keep FOLDER]

Every case is in one server, which is the slowest arrangement. One day of cases and counters is
made up and stored as the bot would store it; the other days are copies of its rows, with the cases'
scores nudged so that no query can group them.
"""

import argparse
import asyncio
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

from aiohttp import CookieJar
from aiohttp.test_utils import TestClient, TestServer
from sqlalchemy import insert
from yarl import URL

from bot import charts, clock
from bot.config import Config
from bot.domain.case import Evidence, Label, Status, Trigger, Visibility
from bot.domain.counts import Cell, Count, band_of
from bot.domain.message import CommunityId, Message, Part, Person, Place, Source
from bot.jobs import rates
from bot.moderation.core import open_moderation
from bot.store import counters
from bot.store.columns import member_key
from bot.store.opening import DATABASE_FILE
from bot.store.schema.core import cases
from bot.web import server, sign_in
from bot.web.rights import Rights
from bot.web.site import Site
from classifier import Classifier
from classifier.verdict import Action, Category, Route, Severity, Span

SERVER = CommunityId("discord", "1")
CHANNELS = [str(10**17 + number) for number in range(20)]
MESSAGES_A_CASE = 40
REPEATS = 5
TEXT = "those people are dreadful, and so is everyone who sticks up for them on here #rant "


# Seeing few channels, a list passes over most rows. Seeing all but one, rates have most to read.
MODERATORS = {
    "the 2 quietest channels": CHANNELS[-2:],
    "19 channels": [*CHANNELS[:-2], CHANNELS[-1]],
}


class Directory:
    async def moderator_view(self, community, member_id):
        return Visibility(frozenset(MODERATORS[member_id]))


def made_up_message(draw, model, hate):
    category = draw.choices([None, *Category], [90, *[0.4] * 9, 6])[0]
    return {
        "channel_id": draw.choices(CHANNELS, [1 / (rank + 1) for rank in range(len(CHANNELS))])[0],
        "model": model.model,
        "route": Route.SCREENED if category else Route.UNSCREENED,
        "category": category,
        "severity": Severity.STRONG if category else None,
        "hate": hate,
        "offensive": min(hate + draw.random() ** 4 / 2, 1),
    }


def made_up_case(draw, model, message, moment):
    author = Person(str(10**17 + draw.randrange(500)), f"member{draw.randrange(500)}")
    status = draw.choices(list(Status), [60, 1, 30, 9])[0]
    return {
        **message,
        **dict.fromkeys(("private_thread", "uncounted"), False),
        **dict.fromkeys(("actionable", "enforced"), True),
        "community": SERVER,
        "message_id": str(draw.getrandbits(60)),
        "source": Source.MESSAGE,
        "created_at": moment,
        "expires_at": moment + timedelta(days=30),
        "sample_chance": 1,
        "trigger": Trigger.HATE,
        "action": model.thresholds.action_for(message["hate"]),
        "status": status,
        "label": {Status.UPHELD: Label.HATE, Status.OVERTURNED: Label.NOT_HATE}.get(status),
        "author": author,
        "author_key": member_key(SERVER.platform, author.id),
        "evidence": Evidence(TEXT * draw.randint(1, 3), drivers=(Span(17, 25),)),
    }


async def store_one_day(moderation, count, days_ago):
    draw, model = random.Random(0), moderation.judge.classifier
    start = clock.now().replace(hour=0, minute=0, second=0) - timedelta(days=days_ago)
    review = model.thresholds.review
    flagged = [made_up_message(draw, model, draw.uniform(review, 1)) for _ in range(count)]
    clean = [
        made_up_message(draw, model, review * draw.random() ** 12)
        for _ in range(count * (MESSAGES_A_CASE - 1))
    ]
    counts = {}
    for each in flagged + clean:
        bands = band_of(each["hate"]), band_of(each["offensive"], 10)
        kind = each["model"], each["route"], *bands, each["category"], each["severity"]
        key = SERVER, Cell(each["channel_id"], start.date(), *kind)
        messages, hate_sum = counts.get(key, (0, 0))
        counts[key] = Count(messages + 1, hate_sum + each["hate"])
    rows = [
        made_up_case(draw, model, message, start + timedelta(days=number / count * 0.99))
        for number, message in enumerate(flagged)
    ]
    places = [Place(id, f"channel-{number}") for number, id in enumerate(CHANNELS)]
    await moderation.communities.update(SERVER, name="Benchmark")
    async with moderation.db.write() as conn:
        await conn.execute(insert(cases), rows)
        await counters.add(conn, counts)
        await counters.note_channels(
            conn, [Message(SERVER, place, "1", Person("1", ""), (Part(""),)) for place in places]
        )


def copy_that_day(path, days):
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


def addresses(case_id, thresholds):
    long_ago = clock.now() - timedelta(days=200)
    rare = {"category": Category.RELIGION, "action": Action.WARN, "channel": CHANNELS[-1]}
    sliders = URL("/insight/what-if")
    return {
        "Queue": "/queue",
        "Queue, appeals": "/queue?status=appealed",
        "Queue, a rare mix of filters": str(URL("/queue").with_query(rare)),
        "Log": "/log",
        "Log, 200 days back": f"/log?until={long_ago.date()}",
        "Log, one member": f"/log?member={10**17 + 7}",
        "Log, a rare mix of filters": str(URL("/log").with_query(rare)),
        "Log, nothing matches": "/log?action=none",
        "A case": f"/cases/{case_id}",
        "Try a text": "/try",
        "Operator": "/operator",
        "Insight": "/insight",
        "Insight part: terms": "/insight/terms",
        "Insight part: rates": "/insight/rates",
        "Insight part: sliders": str(sliders.with_query(asdict(thresholds))),
        "Moving a slider": str(sliders.with_query(review=0.04, warn=0.7, delete=0.9)),
        **{f"Chart: {name}": f"/insight/{name}.svg" for name in ("volume", "flags", "overturns")},
        "Text search, nothing matches": "/log?text=absent",
    }


async def fetch(client, address):
    async with client.get(address, raise_for_status=True) as response:
        await response.read()


async def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    await work
    return time.perf_counter() - wall, time.process_time() - cpu


def report(name, runs):
    later = [statistics.median(column) for column in zip(*runs[1:], strict=True)]
    print(f"{name:32}", *(f"{1000 * t:9.0f}" for t in (*runs[0], *later)), flush=True)


async def time_pages(site, link, case_id, is_operator=False):
    app = server.application(site)
    thresholds = site.moderation.judge.classifier.thresholds
    async with TestClient(TestServer(app), cookie_jar=CookieJar(unsafe=True)) as client:
        print(f"{'':32}{'first ms':>10}{'its CPU':>10}{'later ms':>10}{'its CPU':>10}")
        report("Signing in, to the queue", [await timed(client.post(URL(link).path))])
        # The first page starts this, and nobody waits for it unless they ask for a chart at once.
        report("Loading matplotlib", [await timed(asyncio.wrap_future(charts.preload()))])
        for name, address in addresses(case_id, thresholds).items():
            if address == "/operator" and not is_operator:
                continue
            times = 1 if name.startswith("Text") else 1 + REPEATS
            report(name, [await timed(fetch(client, address)) for _ in range(times)])


async def main(folder, count, days):
    config = Config(data_dir=folder, web={"public_url": "http://127.0.0.1"})
    path = folder / DATABASE_FILE
    is_new = not path.exists()
    async with open_moderation(config, {}, Classifier.load()) as moderation:
        if is_new:
            await store_one_day(moderation, -(-count // days), days_ago=days - 1)
            copy_that_day(path, days)
            await moderation.db.wipe_deleted()
        await rates.refresh(moderation, moderation.communities.get(SERVER))
        with closing(sqlite3.connect(path)) as db:
            [(stored,)] = db.execute("SELECT count(*) FROM cases")
            [(case_id,)] = db.execute(
                "SELECT max(id) FROM cases WHERE channel_id = ?", CHANNELS[-1:]
            )
        print(f"{stored:,} cases, {path.stat().st_size / 1e6:,.0f} MB")
        site = Site(config, moderation, Rights(Directory()), None)
        print("\nThe operator")
        link = await sign_in.operator_link(moderation.db, config)
        await time_pages(site, link, case_id, is_operator=True)
        for seen in MODERATORS:
            print(f"\nA moderator who sees {seen} of {len(CHANNELS)}")
            link = await sign_in.moderator_link(moderation.db, config, SERVER, Person(seen, "mod"))
            await time_pages(site, link, case_id)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=1_000_000)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--keep", type=Path, help="Keep the database here, or use the one here.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(options.keep or Path(scratch), options.cases, options.days))
