"""Feed the bundled chat to the pipeline, with a platform on which every call just succeeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bot.domain.case import Case, Posted, Raid, RaidTally
from bot.domain.community import Community
from bot.domain.message import CommunityId, Message, Part, Person, Place
from bot.domain.settings import Mode, Settings
from bot.domain.step import Announcement, CaseFile, Notice
from bot.errors import UserError
from bot.moderation import account
from bot.moderation.core import Moderation
from bot.moderation.judge import Judgement
from bot.store import cases
from bot.tables import read_table

_CHAT = Path(__file__).with_name("chat.tsv")
_COMMUNITY = CommunityId("discord", "1")


@dataclass(frozen=True, slots=True)
class Line:
    judgement: Judgement
    deeds: list[str]


async def replay(moderation: Moderation) -> list[Line]:
    """`moderation` must be running."""
    settings = Settings(mode=Mode.ENFORCE)
    await moderation.communities.update(_COMMUNITY, name="Demo server", settings=settings)
    moderation.worker.platforms[_COMMUNITY.platform] = _Nowhere()
    judgements: list[Judgement] = []
    moderation.pipeline.observers.append(judgements.extend)

    ids: dict[str, str] = {}
    rows = list(read_table(_CHAT, ["channel", "author", "text"]))
    for number, cells in rows:
        channel, author = cells["channel"], cells["author"]
        place = Place(ids.setdefault(f"#{channel}", str(100 + number)), channel)
        person = Person(ids.setdefault(author, str(200 + number)), author)
        parts = (Part(cells["text"]),)
        moderation.pipeline.submit(Message(_COMMUNITY, place, str(number), person, parts))
    await moderation.drain()
    if lost := len(rows) - len(judgements):
        raise UserError(f"{lost} of {len(rows)} messages could not be judged: see the log above.")

    deeds = {
        case.message_id: account.deeds(await moderation.files.open(case))
        async for case in cases.stream(moderation.db, cases.CaseFilter())
    }
    return [Line(judgement, deeds.get(judgement.message.id, [])) for judgement in judgements]


class _Nowhere:
    delete_limit = 100

    async def delete(self, cases: Sequence[Case]) -> None: ...

    async def restore(self, case: Case) -> Posted | None: ...

    async def timeout(self, case: Case, until: datetime) -> None: ...

    async def lift_timeout(self, case: Case, until: datetime) -> None: ...

    async def notify(
        self, case: Case, notice: Notice, community: Community, *, by_dm: bool
    ) -> Posted | None: ...

    async def retract(self, posted: Posted) -> None: ...

    async def show_card(self, file: CaseFile, community: Community) -> Posted | None: ...

    async def show_raid(
        self, raid: Raid, tally: RaidTally, community: Community
    ) -> Posted | None: ...

    async def announce(self, announcement: Announcement, community: Community) -> None: ...
