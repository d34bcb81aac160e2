"""What a backup must not hold, since the bot carried on after it was taken."""

from sqlalchemy import delete, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.domain.step import StepKind, StepState
from bot.store.schema import bookmarks, web, x
from bot.store.schema.core import actions

_SEEN_BY_MEMBERS = [kind for kind in StepKind if kind.is_felt or kind is StepKind.RESTORE]


async def drop_unfinished(conn: AsyncConnection) -> None:
    """Resuming would punish twice, or act on what moderators have let stand since."""
    for table in (bookmarks.bookmarks, bookmarks.judged, x.positions, web.sign_ins):
        await conn.execute(delete(table))
    waiting = (actions.c.state == StepState.PENDING) & actions.c.kind.in_(_SEEN_BY_MEMBERS)
    problem = "a backup was restored, and it may have been done already"
    await conn.execute(
        update(actions).where(waiting).values(state=StepState.FAILED, problem=problem, author=None)
    )
