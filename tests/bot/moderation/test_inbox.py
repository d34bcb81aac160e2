import asyncio

from hypothesis import given
from hypothesis import strategies as st

from bot.moderation.inbox import Inbox
from tests.bot.harness import ELSEWHERE, HOME, message


async def test_a_flood_neither_delays_nor_displaces_a_quiet_community():
    inbox, quiet = Inbox(capacity=5000), message("hello", community=ELSEWHERE)
    for position in range(200):
        inbox.put(quiet if position == 50 else message("flood"))
    assert quiet in (await inbox.take())[:2]
    assert set(inbox.take_dropped()) == {HOME}


@given(st.lists(st.tuples(st.sampled_from([HOME, ELSEWHERE]), st.integers(0, 6000)), max_size=30))
def test_every_message_is_taken_in_order_or_counted_as_dropped(arrivals):
    inbox, taken = Inbox(capacity=5000), []
    sent = [message("x" * length, community=community) for community, length in arrivals]
    for each in sent:
        inbox.put(each)
    while len(inbox):
        taken += asyncio.run(inbox.take())
    assert sum(len(each.parts[0].text) for each in taken) <= 5000
    assert len(taken) + inbox.dropped_total == len(sent)
    assert [m for m in taken if m.community == HOME] == [
        m for m in sent if m.community == HOME and m in taken
    ]
