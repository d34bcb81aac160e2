"""Queries on what X has billed, how far its feeds are read, and what must be undone there."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.config.x import XConfig
from bot.domain.case import Status
from bot.store.engine import upsert
from bot.store.schema import x as tables
from bot.store.schema.core import cases

_MICRO = 1_000_000


def microdollars(usd: float) -> int:
    return round(usd * _MICRO)


class Meter(StrEnum):
    KEYWORDS = "keywords"
    MENTIONS = "mentions"
    ACTIONS = "actions"


@dataclass(frozen=True, slots=True)
class Spend:
    """One meter on one UTC day. Actions have no budget."""

    meter: Meter
    # Posts read, or calls made.
    quantity: int
    microdollars: int
    budget_usd: float | None = None
    price_usd: float = 0
    reserve: float = 0

    @classmethod
    def of(cls, config: XConfig, meter: Meter, quantity: int = 0, micro: int = 0) -> "Spend":
        terms: dict[Meter, tuple[float | None, float, float]] = {
            Meter.KEYWORDS: (config.daily_budget_usd, config.prices.post, config.reserve),
            Meter.MENTIONS: (config.mentions_budget_usd, config.prices.mention, 0),
            Meter.ACTIONS: (None, 0, 0),
        }
        return cls(meter, quantity, micro, *terms[meter])

    @property
    def usd(self) -> float:
        return self.microdollars / _MICRO

    @property
    def buys(self) -> int:
        """The posts that a day's budget buys."""
        return self._affords(0)

    @property
    def reserved(self) -> int:
        """How many of those are kept for posts in flight."""
        return math.floor(self.buys * self.reserve)

    @property
    def left(self) -> int:
        """The posts that may still be asked for today."""
        return max(self._affords(self.microdollars) - self.reserved, 0)

    def _affords(self, spent: int) -> int:
        if self.budget_usd is None:
            return 0
        return (microdollars(self.budget_usd) - spent) // microdollars(self.price_usd)

    def __str__(self) -> str:
        unit = "call" if self.budget_usd is None else "post"
        spent = f"spent today on {self.quantity:,} {unit}{'' if self.quantity == 1 else 's'}"
        if self.budget_usd is None:
            return f"${self.usd:,.3f} {spent}"
        in_flight = f", {self.reserved:,} of them kept for posts in flight" if self.reserved else ""
        return (
            f"${self.usd:,.3f} of ${self.budget_usd:,.2f} {spent}; "
            f"the budget buys {self.buys:,} posts a day{in_flight}"
        )


async def spend_today(conn: AsyncConnection, config: XConfig) -> list[Spend]:
    """One for each meter."""
    spend = tables.spend
    query = select(spend).where(spend.c.day == clock.now().date())
    used = {row.meter: (row.quantity, row.microdollars) for row in await conn.execute(query)}
    return [Spend.of(config, meter, *used.get(meter, (0, 0))) for meter in Meter]


async def add_spend(
    conn: AsyncConnection, day: date, meter: Meter, quantity: int, micro: int
) -> None:
    spend = tables.spend
    row = upsert(conn, spend).values(day=day, meter=meter, quantity=quantity, microdollars=micro)
    sums = {name: spend.c[name] + row.excluded[name] for name in ("quantity", "microdollars")}
    await conn.execute(row.on_conflict_do_update(index_elements=["day", "meter"], set_=sums))


class Position(NamedTuple):
    """A place in a feed: after this post, which came at this time, or else after this time."""

    at: datetime
    post_id: str | None = None


async def position(conn: AsyncConnection, feed: str) -> Position | None:
    positions = tables.positions
    query = select(positions.c.at, positions.c.post_id).where(positions.c.feed == feed)
    row = (await conn.execute(query)).first()
    return Position(*row) if row else None


async def set_position(conn: AsyncConnection, feed: str, reached: Position | None) -> None:
    await conn.execute(delete(tables.positions).where(tables.positions.c.feed == feed))
    if reached:
        await conn.execute(tables.positions.insert().values(feed=feed, **reached._asdict()))


async def seen(conn: AsyncConnection, post_ids: Collection[str]) -> set[str]:
    versions = tables.versions
    query = select(versions.c.post_id).where(versions.c.post_key.in_(post_ids))
    return set(await conn.scalars(query))


async def mark_seen(conn: AsyncConnection, chains: Sequence[Sequence[str]]) -> None:
    """Each chain holds a post's IDs, from its first version on."""
    rows = [
        {"post_key": id, "chain_key": chain[0], "post_id": id, "seen_at": clock.now()}
        for chain in chains
        for id in chain
    ]
    await conn.execute(upsert(conn, tables.versions).on_conflict_do_nothing(), rows)


async def forget_seen(conn: AsyncConnection, before: datetime) -> None:
    await conn.execute(delete(tables.versions).where(tables.versions.c.seen_at < before))


async def versions_of(conn: AsyncConnection, post_id: str) -> set[str]:
    """Every known ID of the post that has, or once had, this one."""
    versions = tables.versions
    chain = select(versions.c.chain_key).where(versions.c.post_key == post_id)
    query = select(versions.c.post_id).where(versions.c.chain_key.in_(chain))
    return {post_id, *await conn.scalars(query)}


async def add_mute(conn: AsyncConnection, case_id: int, user_id: str, until: datetime) -> None:
    row = upsert(conn, tables.mutes).values(
        case_id=case_id, until=until, user_key=user_id, user_id=user_id
    )
    await conn.execute(row.on_conflict_do_update(index_elements=["case_id"], set_={"until": until}))


async def muted_by(conn: AsyncConnection, case_id: int) -> str | None:
    query = select(tables.mutes.c.user_id).where(tables.mutes.c.case_id == case_id)
    user_id: str | None = await conn.scalar(query)
    return user_id


async def cases_muting(conn: AsyncConnection, user_id: str) -> set[int]:
    query = select(tables.mutes.c.case_id).where(tables.mutes.c.user_key == user_id)
    return set(await conn.scalars(query))


async def mutes_to_end(conn: AsyncConnection) -> list[int]:
    """The cases whose mute has run out or been overturned."""
    mutes = tables.mutes
    is_over = (mutes.c.until <= clock.now()) | (cases.c.status == Status.OVERTURNED)
    query = select(mutes.c.case_id).outerjoin(cases, cases.c.id == mutes.c.case_id)
    return list(await conn.scalars(query.where(is_over)))


async def drop_mute(conn: AsyncConnection, case_id: int) -> None:
    await conn.execute(delete(tables.mutes).where(tables.mutes.c.case_id == case_id))


async def add_warning(conn: AsyncConnection, case_id: int, post_id: str) -> None:
    await conn.execute(tables.warnings.insert().values(case_id=case_id, post_id=post_id))


async def warning_on(conn: AsyncConnection, case_id: int) -> str | None:
    query = select(tables.warnings.c.post_id).where(tables.warnings.c.case_id == case_id)
    post_id: str | None = await conn.scalar(query)
    return post_id


async def warnings_to_withdraw(conn: AsyncConnection) -> list[int]:
    warnings = tables.warnings
    query = select(warnings.c.case_id).join(cases, cases.c.id == warnings.c.case_id)
    return list(await conn.scalars(query.where(cases.c.status == Status.OVERTURNED)))


async def drop_warning(conn: AsyncConnection, case_id: int) -> None:
    await conn.execute(delete(tables.warnings).where(tables.warnings.c.case_id == case_id))


async def opt_out(conn: AsyncConnection, user_ids: Collection[str]) -> None:
    rows = [{"user_key": user_id} for user_id in user_ids]
    await conn.execute(upsert(conn, tables.opt_outs).on_conflict_do_nothing(), rows)


async def has_opted_out(conn: AsyncConnection, user_id: str) -> bool:
    query = select(tables.opt_outs).where(tables.opt_outs.c.user_key == user_id)
    return (await conn.execute(query)).first() is not None
