"""Bounded paging, against a plain query."""

import random
from datetime import timedelta

from bot import clock
from bot.domain.case import Status, Visibility
from bot.store import browse, cases
from bot.store.cases import CaseFilter
from bot.store.columns import member_key
from classifier.verdict import Action, Category
from tests.bot.harness import ALICE, BOB, ELSEWHERE, HOME, message
from tests.support import DOUBTFUL, HATEFUL


async def test_pages_of_any_size_and_reach_hold_every_match_once_in_order(core):
    draw = random.Random(0)
    for community in (HOME, ELSEWHERE):
        await core.configure(community, raid_flags=500)
    for _ in range(40):
        text = draw.choice([DOUBTFUL, HATEFUL, f"shit, {DOUBTFUL}"])
        author, community = draw.choice([ALICE, BOB]), draw.choice([HOME, HOME, ELSEWHERE])
        core.submit(message(text, author, community=community))
    await core.settle()
    # Few distinct times, out of step with the case numbers.
    times = [clock.now() - timedelta(hours=hours) for hours in range(6)]
    async with core.db.write() as conn:
        for id in range(1, 41):
            shuffled = {"created_at": times, "status": list(Status), "channel_id": "123"}
            await cases.change(conn, id, **{k: draw.choice(v) for k, v in shuffled.items()})

    choices = {
        "community": [HOME],
        "visibility": [Visibility(frozenset("12")), Visibility(frozenset())],
        "author_key": [member_key("discord", BOB.id)],
        "channel_id": ["1"],
        "statuses": [(Status.OPEN, Status.APPEALED), (Status.UPHELD,)],
        "action": [Action.REVIEW],
        "category": [Category.OTHER],
        "since": times,
        "until": times,
    }
    async with core.db.read() as conn:
        for _ in range(25):
            names = draw.sample(list(choices), draw.randrange(4))
            wanted = CaseFilter(**{name: draw.choice(choices[name]) for name in names})
            size, reach = draw.randint(2, 9), draw.choice([3, 7, 100])
            page = await browse.page(conn, wanted, size, reach=reach)
            found = page.cases
            while page.next:
                page = await browse.page(conn, wanted, size, page.next, reach)
                found += page.cases
            expected = await cases.search(conn, wanted, limit=100)
            assert found == sorted(expected, key=lambda case: case.created_at, reverse=True)
            tally = await browse.tally(conn, wanted, reach)
            assert tally.cases == len(found) or (tally.is_partial and tally.cases < len(found))
