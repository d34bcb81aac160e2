import asyncio

from hypothesis import given
from hypothesis import strategies as st

from bot import clock
from bot.moderation.inbox import Inbox
from tests.bot.harness import ELSEWHERE, HOME, message


async def take(inbox, long=False):
    async with inbox.batch(long=long) as batch:
        return batch


async def test_a_flood_neither_delays_nor_displaces_a_quiet_community():
    inbox, quiet = Inbox(capacity=5000), message("hello", community=ELSEWHERE)
    for position in range(200):
        inbox.put(quiet if position == 50 else message("flood"))
    assert quiet in (await take(inbox))[:2]
    assert set(inbox.dropped) == {HOME}


async def test_a_batch_grows_with_the_communities_that_wait_but_not_with_one_flood():
    async def batch_size(communities):
        inbox = Inbox()
        for number in range(2000):
            inbox.put(message("x" * 50, community=HOME._replace(id=str(number % communities))))
        return len(await take(inbox))

    assert [await batch_size(count) for count in (1, 2, 100)] == [60, 120, 500]


async def test_a_short_message_passes_a_long_one_that_is_being_judged():
    inbox, long, short = Inbox(), message("x" * 4000), message("hello")
    inbox.put(long)
    inbox.put(short)
    async with inbox.batch(long=True):
        assert await take(inbox) == [short]
        assert list(inbox.unfinished()) == [long]
    assert not len(inbox)


async def test_history_waits_for_room_rather_than_crowd_out_live_messages():
    inbox = Inbox()

    async def feed():
        for _ in range(1000):
            await inbox.put_late(message("old", sent_at=clock.now()))

    feeding, taken = asyncio.create_task(feed()), 0
    while taken < 1000:
        await asyncio.sleep(0)
        assert len(inbox) < 200
        taken += len(await take(inbox))
    await feeding


@given(st.lists(st.tuples(st.sampled_from([HOME, ELSEWHERE]), st.integers(0, 500)), max_size=40))
def test_every_message_is_taken_in_order_or_counted_as_dropped(arrivals):
    inbox, taken = Inbox(capacity=2000), []
    sent = [message("x" * length, community=community) for community, length in arrivals]
    for each in sent:
        inbox.put(each)
    while len(inbox):
        taken += asyncio.run(take(inbox))
    assert sum(len(each.parts[0].text) for each in taken) <= 2000
    assert len(taken) + inbox.dropped_total == len(sent)
    assert [m for m in taken if m.community == HOME] == [
        m for m in sent if m.community == HOME and m in taken
    ]
