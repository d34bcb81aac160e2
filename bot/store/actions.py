"""The actions table: the bot's only durable queue."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, case, delete, func, literal, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.domain.message import CommunityId, Person
from bot.domain.step import Details, Step, StepKind, StepState
from bot.store.engine import upsert
from bot.store.schema.core import actions, cases

_COLUMNS = [actions.c[field.name] for field in fields(Step)]
_IS_PENDING = actions.c.state == StepState.PENDING


class Reach(NamedTuple):
    """The steps that one process can make."""

    platforms: Collection[str]
    # With no IDs, it has every shard.
    shard_ids: Collection[int] | None = None
    shard_count: int | None = None

    def condition(self) -> ColumnElement[bool]:
        on_platform = actions.c.platform.in_(self.platforms)
        if not self.shard_ids:
            return on_platform
        key = actions.c.shard_key
        return on_platform & (key.is_(None) | (key % self.shard_count).in_(self.shard_ids))


@dataclass(frozen=True, slots=True)
class NewStep:
    # A second step with the same key is dropped, or with `repeatable` runs the first again.
    key: str
    community: CommunityId
    kind: StepKind
    lane: str
    case_id: int | None = None
    details: Details = field(default_factory=Details)
    author: Person | None = None
    automatic: bool = False
    delay: timedelta = timedelta()
    repeatable: bool = False


async def queue(conn: AsyncConnection, *steps: NewStep) -> None:
    for repeatable in {step.repeatable for step in steps}:
        statement = upsert(conn, actions)
        if repeatable:
            due = statement.excluded.due_at
            again = {
                "state": statement.excluded.state,
                "generation": actions.c.generation + 1,
                "attempts": 0,
                "due_at": case(
                    (_IS_PENDING & (actions.c.due_at < due), actions.c.due_at), else_=due
                ),
            }
            statement = statement.on_conflict_do_update(index_elements=["key"], set_=again)
        else:
            statement = statement.on_conflict_do_nothing(index_elements=["key"])
        await conn.execute(statement, [_row(s) for s in steps if s.repeatable == repeatable])


def _row(step: NewStep) -> dict[str, Any]:
    copied = ("key", "community", "kind", "case_id", "details", "author", "automatic")
    return {
        **{name: getattr(step, name) for name in copied},
        "platform": step.community.platform,
        "shard_key": step.community.shard_key,
        "lane": f"{step.community}:{step.lane}",
        "state": StepState.PENDING,
        "due_at": clock.now() + step.delay,
    }


def _is_ready(now: datetime) -> ColumnElement[bool]:
    is_free = or_(actions.c.lease_until.is_(None), actions.c.lease_until < now)
    return _IS_PENDING & (actions.c.due_at <= now) & is_free


async def due(
    conn: AsyncConnection, reach: Reach, busy_lanes: Collection[str], limit: int
) -> list[Row[Any]]:
    """The `id`, `lane`, `kind` and `community` of steps ready to run, deletions first."""
    query = (
        select(actions.c.id, actions.c.lane, actions.c.kind, actions.c.community)
        .where(_is_ready(clock.now()), reach.condition(), actions.c.lane.not_in(busy_lanes))
        .order_by(actions.c.kind != StepKind.DELETE, actions.c.id)
        .limit(limit)
    )
    return list(await conn.execute(query))


async def claim(conn: AsyncConnection, ids: Collection[int], lease: timedelta) -> dict[int, Step]:
    now = clock.now()
    statement = update(actions).where(actions.c.id.in_(ids), _is_ready(now))
    rows = await conn.execute(statement.values(lease_until=now + lease).returning(*_COLUMNS))
    return {row.id: Step(*row) for row in rows}


async def extend_leases(conn: AsyncConnection, ids: Collection[int], lease: timedelta) -> None:
    held = update(actions).where(actions.c.id.in_(ids), actions.c.lease_until.is_not(None))
    await conn.execute(held.values(lease_until=clock.now() + lease))


async def finish(conn: AsyncConnection, step: Step, state: StepState, problem: str | None) -> None:
    asked_again = actions.c.generation != step.generation
    new_state = case((asked_again, actions.c.state), else_=literal(state, actions.c.state.type))
    values = {"state": new_state, "problem": problem, "lease_until": None, "author": None}
    await conn.execute(update(actions).where(actions.c.id == step.id).values(values))


async def postpone(
    conn: AsyncConnection, step: Step, delay: timedelta, attempts: int, problem: str
) -> None:
    values = {"due_at": clock.now() + delay, "attempts": attempts, "problem": problem}
    statement = update(actions).where(actions.c.id == step.id)
    await conn.execute(statement.values({**values, "lease_until": None}))


async def of_case(conn: AsyncConnection, case_id: int) -> tuple[Step, ...]:
    query = select(*_COLUMNS).where(actions.c.case_id == case_id).order_by(actions.c.id)
    return tuple(Step(*row) for row in await conn.execute(query))


async def count_pending(
    conn: AsyncConnection, *, due_by: datetime | None = None, reach: Reach | None = None
) -> int:
    """Those in flight included."""
    query = select(func.count()).select_from(actions).where(_IS_PENDING)
    if due_by:
        query = query.where(actions.c.due_at <= due_by)
    if reach:
        query = query.where(reach.condition())
    return await conn.scalar(query) or 0


async def redraw_pending_cards(conn: AsyncConnection, case_ids: Collection[int]) -> None:
    """A first card may be in flight, showing the case as it was."""
    cards = _IS_PENDING & (actions.c.kind == StepKind.CARD) & actions.c.case_id.in_(case_ids)
    await conn.execute(update(actions).where(cards).values(generation=actions.c.generation + 1))


async def retry_failed_wipes(conn: AsyncConnection, every: timedelta) -> None:
    """A card that could not be edited may still show what has been erased."""
    now = clock.now()
    scrubbed = select(cases.c.id).where(
        cases.c.id == actions.c.case_id, cases.c.evidence.is_(None), cases.c.card.is_not(None)
    )
    failed = update(actions).where(
        actions.c.state == StepState.FAILED,
        actions.c.due_at <= now - every,
        actions.c.kind == StepKind.CARD,
        scrubbed.exists(),
    )
    await conn.execute(failed.values(state=StepState.PENDING, due_at=now))


async def cancel_overdue(conn: AsyncConnection, by: timedelta) -> None:
    """Steps whose platform never came back must not hold their author for ever."""
    overdue = _IS_PENDING & (actions.c.due_at <= clock.now() - by) & actions.c.author.is_not(None)
    await conn.execute(
        update(actions).where(overdue).values(state=StepState.CANCELLED, author=None)
    )


async def delete_finished_without_case(conn: AsyncConnection) -> int:
    statement = delete(actions).where(actions.c.case_id.is_(None), ~_IS_PENDING)
    return (await conn.execute(statement)).rowcount
