"""What the log's form asks for, and finding it. Text is encrypted, so it is searched by reading."""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from bot import clock
from bot.domain.case import Case, Status
from bot.store import browse
from bot.store.browse import Page, Position
from bot.store.cases import CaseFilter
from bot.store.columns import member_key
from bot.store.engine import Database
from bot.web.visit import Visit
from classifier.verdict import Action, Category

PAGE_SIZE = 50
MAX_SEARCH_DAYS = 31
MAX_SEARCH_CASES = 20_000
# Small, because decrypting a batch holds up the event loop.
_BATCH = 200
AWAITING = tuple(status for status in Status if status.awaits_review)

_FIRST, _LAST = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
Day = Annotated[date, Field(ge=_FIRST.date(), le=_LAST.date())]


class Search(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    text: str = Field(default="", max_length=200)
    status: Status | None = None
    action: Action | None = None
    category: Category | None = None
    channel: str | None = Field(default=None, pattern=r"^[\w-]{1,64}$")
    member: str | None = Field(default=None, max_length=64)
    since: Day | None = None
    until: Day | None = None
    before: AwareDatetime | None = Field(default=None, ge=_FIRST, le=_LAST)
    before_id: int = Field(default=0, ge=0, lt=2**63)

    @model_validator(mode="after")
    def _dates_make_sense(self) -> Self:
        first, last = self.days
        if first and last and first > last:
            raise ValueError("The first day comes after the last. Swap them")
        if self.text and first and last and (last - first).days >= MAX_SEARCH_DAYS:
            raise ValueError(
                f"Text is searched over {MAX_SEARCH_DAYS} days at most. Choose closer dates"
            )
        return self

    @property
    def days(self) -> tuple[date | None, date | None]:
        """The first and last day. A text search always has both."""
        if not self.text:
            return self.since, self.until
        span = timedelta(days=MAX_SEARCH_DAYS - 1)
        last = self.until or (self.since + span if self.since else clock.now().date())
        return self.since or last - span, last

    @property
    def position(self) -> Position | None:
        return Position(self.before, self.before_id) if self.before else None

    @property
    def fields(self) -> dict[str, str]:
        """The filters that are set, for links."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude={"before", "before_id"})

    def matches(self, case: Case) -> bool:
        if not self.text:
            return True
        texts = (case.evidence and case.evidence.whole_text, case.author and case.author.name)
        return any(self.text.casefold() in text.casefold() for text in texts if text)


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def scope(visit: Visit) -> CaseFilter:
    """All that this person may see of the community that they chose."""
    chosen = visit.community
    return CaseFilter(visit.home or (chosen.id if chosen else None), visit.visibility)


async def case_filter(visit: Visit, search: Search, *, is_queue: bool) -> CaseFilter:
    first, last = search.days
    wanted = replace(
        scope(visit),
        channel_id=search.channel,
        statuses=(search.status,) if search.status else AWAITING if is_queue else None,
        action=search.action,
        category=search.category,
        since=midnight(first) if first else None,
        until=midnight(last + timedelta(days=1)) if last else None,
    )
    if not search.member:
        return wanted
    platforms = [wanted.community.platform] if wanted.community else ["x", "discord"]
    async with visit.site.moderation.db.read() as conn:
        keys = [member_key(platform, search.member) for platform in platforms]
        return replace(wanted, author_key=await browse.known_author(conn, keys))


async def batches(
    db: Database, wanted: CaseFilter, position: Position | None = None
) -> AsyncIterator[Page]:
    """Every case, newest first, in short reads."""
    while True:
        async with db.read() as conn:
            page = await browse.page(conn, wanted, _BATCH, position, reach=10 * _BATCH)
        yield page
        if (position := page.next) is None:
            return


async def find(db: Database, wanted: CaseFilter, search: Search) -> Page:
    if not search.text:
        async with db.read() as conn:
            return await browse.page(conn, wanted, PAGE_SIZE, search.position)
    found: list[Case] = []
    budget = MAX_SEARCH_CASES
    async for page in batches(db, wanted, search.position):
        found += filter(search.matches, page.cases)
        if len(found) > PAGE_SIZE:
            last = found[PAGE_SIZE - 1]
            return Page(found[:PAGE_SIZE], Position(last.created_at, last.id))
        if (budget := budget - _BATCH) <= 0:
            return Page(found, page.next)
    return Page(found, None)
