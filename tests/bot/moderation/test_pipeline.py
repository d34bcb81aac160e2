import sqlite3

import pytest
from sqlalchemy.exc import OperationalError

from bot import clock
from bot.domain.case import Ruling
from bot.domain.message import Part, Place, Source
from bot.domain.step import Notice
from bot.moderation import intake, pipeline
from bot.store import counters
from tests.bot.harness import ELSEWHERE, HOME, message
from tests.support import DOUBTFUL, HATEFUL, RUDE


async def counted(core):
    async with core.db.read() as conn:
        totals = (await counters.totals(conn, HOME, clock.now().date())).values()
    return sum(count.messages for count in totals), sum(count.hate_sum for count in totals)


async def test_each_message_adds_once_and_edits_and_names_add_nothing(core):
    core.submit(message("hello"), message("hello"), message("score:0.30"))
    await core.post("hello", id="5")
    await core.post(DOUBTFUL, id="5", is_edit=True)
    await core.post("", parts=(Part("a name", Source.NICKNAME),))
    await core.post("", parts=(Part("hello"), Part("score:0.20")))
    assert await counted(core) == (5, pytest.approx(0.53))


async def test_a_message_that_history_repeats_is_judged_once(core):
    core.submit(*[message(RUDE, position=7)] * 2)
    await core.post(RUDE, position=7)
    assert (await counted(core))[0] == len(await core.cases()) == 1


async def test_nothing_is_judged_where_it_should_not_be(core):
    await core.configure(exempt_channels={"8"})
    await core.post(HATEFUL, community=ELSEWHERE)
    await core.post(HATEFUL, place=Place("8", thread_id="9"))
    await core.post(HATEFUL, place=Place("99"))
    await core.configure(paused=True)
    assert await core.post(HATEFUL) is None
    assert await counted(core) == (0, 0)


@pytest.mark.parametrize(
    "fault",
    [OperationalError("", (), sqlite3.OperationalError("disk is full")), ConnectionRefusedError()],
    ids=["full disk", "lost connection"],
)
async def test_messages_wait_for_the_database_and_are_counted_once(core, monkeypatch, fault):
    faults, record = [fault] * 3, intake.record

    async def failing(conn, judgement):
        if faults:
            raise faults.pop()
        return await record(conn, judgement)

    monkeypatch.setattr(intake, "record", failing)
    monkeypatch.setattr(pipeline, "_DATABASE_RETRY_SECONDS", 0)
    await core.post(HATEFUL)
    assert len(core.platform.deleted) == (await counted(core))[0] == 1


async def test_one_odd_message_costs_its_neighbours_nothing(core):
    core.submit(message(HATEFUL), message("", parts=()), message(HATEFUL))
    await core.settle()
    assert len(core.platform.deleted) == (await counted(core))[0] == 2


async def test_a_failing_observer_does_not_count_a_batch_again(core):
    core.moderation.pipeline.observers.append(lambda judgements: 1 / 0)
    core.submit(message("hello"), message("hello"))
    await core.settle()
    assert (await counted(core))[0] == 2


@pytest.mark.parametrize("oddity", ["\x00", "\ud83d", "\U0010ffff", "'); DROP TABLE cases; --"])
async def test_any_text_is_stored_as_it_came(core, oddity):
    case = await core.post(f"{HATEFUL} {oddity}")
    assert (case.evidence.text, case.removed) == (f"{HATEFUL} {oddity}", True)


async def test_a_deletion_keeps_all_of_the_messages_texts(core):
    case = await core.post("", parts=(Part("before"), Part(HATEFUL), Part("after")))
    assert (case.evidence.text, case.evidence.whole_text) == (HATEFUL, f"before\n{HATEFUL}\nafter")


async def test_edits_share_an_open_case_that_holds_the_worst_version(core):
    await core.post(RUDE, id="5")
    for text in (RUDE, f"{RUDE} score:0.85", DOUBTFUL, "sorry"):
        await core.post(text, id="5", is_edit=True)
    [case] = await core.cases()
    assert case.hate == 0.85
    assert [event.note for event in (await core.moderation.files.open(case)).events] == [RUDE]
    assert core.platform.made["notice"] == [Notice.WARNED]


async def test_an_overturned_text_stays_overturned_but_a_new_one_is_judged(core):
    await core.rule(await core.post(RUDE, id="5"), Ruling.NOT_HATE)
    await core.post(RUDE, id="5", is_edit=True)
    assert len(await core.cases()) == 1
    await core.post(HATEFUL, id="5", is_edit=True)
    assert (len(await core.cases()), core.platform.deleted) == (2, ["5"])


@pytest.mark.parametrize("word", ["!!!", " ", "\u200b", "🙂", "Two  Words", "a", "ÄÖ", "(", "*"])
async def test_an_odd_term_does_not_stop_the_judging(core, word):
    await core.configure(words={word: "review"}, allowed_words={word + "x"})
    assert (await core.post(f"{HATEFUL} {word}")).removed
