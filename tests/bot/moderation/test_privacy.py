from datetime import timedelta

import pytest
from sqlalchemy import func, select

from bot.domain.case import Ruling
from bot.domain.message import Answered, Place
from bot.domain.step import StepKind
from bot.moderation import worker
from bot.store.schema import metadata
from tests.bot.harness import ALICE, BOB, ELSEWHERE, HOME, MODERATOR, ONLY_SQLITE, message
from tests.support import DOUBTFUL, HATEFUL, RUDE


async def erase(core, member=ALICE, community=None, **options):
    return await core.moderation.privacy.erase_member("discord", member.id, community, **options)


async def upkeep(core, **time_passing):
    await core.settle(**time_passing)
    await core.moderation.upkeep()
    await core.settle()


def stored_bytes(config):
    return b"".join(path.read_bytes() for path in config.data_dir.iterdir())


@ONLY_SQLITE
async def test_nothing_personal_is_in_the_files_in_plain(core, scratch_config):
    await core.moderation.communities.update(HOME, name="the-server-name")
    await core.moderation.communities.change(
        HOME, lambda s: s.changed(words={"zorblat": "warn"}), MODERATOR, "Added zorblat"
    )
    answered = Answered("4", BOB.id, "an-answered-excerpt")
    await core.post(RUDE, id="5", answered=answered, place=Place("10", "the-channel-name"))
    case = await core.post(HATEFUL, id="5", is_edit=True)
    await core.moderation.reviews.appeal(case.id, ALICE, "the-appeal-reason")
    await core.rule(case, Ruling.TIMEOUT)
    await core.settle()
    files = stored_bytes(scratch_config)
    assert b"scripted" in files
    people = [value for person in (ALICE, BOB, MODERATOR) for value in (person.id, person.name)]
    texts = ["those people", "zorblat", "answered-excerpt", "appeal-reason", "-name"]
    assert [secret for secret in people + texts if secret.encode() in files] == []


@ONLY_SQLITE
async def test_erased_ciphertext_is_in_no_file(core, scratch_config):
    await core.post(HATEFUL + " and so on" * 1000)
    async with core.db.read() as conn:
        row = (await conn.exec_driver_sql("SELECT evidence, author FROM cases")).one()
    pieces = [blob[start : start + 16] for blob in row for start in range(0, len(blob) - 16, 500)]
    assert pieces[0] in stored_bytes(scratch_config)
    await erase(core, at_once=True)
    files = stored_bytes(scratch_config)
    assert not any(piece in files for piece in pieces)


async def test_expiry_takes_text_and_people_but_leaves_scores_and_labels(core):
    case = await core.post(HATEFUL, retention=timedelta(days=1))
    await core.moderation.reviews.appeal(case.id, ALICE, "a reason")
    ruled = await core.rule(case, Ruling.HATE)
    await upkeep(core, hours=23)
    assert (await core.newest()).evidence
    await upkeep(core, hours=1)
    file = await core.moderation.files.open(await core.newest())
    assert (file.case.evidence, file.case.author) == (None, None)
    assert (file.case.hate, file.case.label) == (case.hate, ruled.label)
    assert {(event.actor, event.note) for event in file.events} == {(None, None)}
    assert core.platform.made["card"][-1].evidence is None


@pytest.mark.parametrize("ending", ["review", "three days"])
async def test_an_open_case_is_erased_at_its_review_or_in_three_days(core, ending):
    case = await core.post(HATEFUL)
    erasure = await erase(core)
    assert (erasure.erased, erasure.awaiting_review, erasure.live_strikes) == (0, 1, 1)
    await upkeep(core, hours=71)
    await erase(core)
    assert (await core.newest()).evidence
    if ending == "review":
        await core.rule(case, Ruling.HATE)
    else:
        await upkeep(core, hours=1)
    assert (await core.newest()).evidence is None
    assert await core.strikes() == 1


async def test_an_overturn_that_completes_an_erasure_still_lifts_the_timeout(core):
    await core.configure(timeouts=True, ladder=(60,))
    case = await core.post(HATEFUL)
    await erase(core)
    await core.rule(case, Ruling.NOT_HATE)
    await core.settle()
    assert len(core.platform.made["lift"]) == 1
    assert await core.strikes() == 0


async def test_erasure_keeps_to_its_member_and_community(core):
    await core.configure(ELSEWHERE)
    core.submit(message(DOUBTFUL), message(DOUBTFUL, BOB))
    await core.settle()
    await core.post(DOUBTFUL, community=ELSEWHERE)
    await erase(core, ALICE, HOME, at_once=True)
    assert [case.author for case in await core.cases()] == [None, BOB, ALICE]


@pytest.mark.parametrize("by", ["member", "message"])
async def test_erasure_reaches_the_excerpt_in_a_case_that_answered(core, by):
    await core.post(DOUBTFUL, answered=Answered("4", BOB.id, "what bob said"))
    if by == "member":
        await erase(core, BOB)
    else:
        await core.moderation.privacy.erase_message("discord", "4")
    await core.settle()
    shown = core.platform.made["card"][-1]
    assert (shown.evidence.text, shown.evidence.answered) == (DOUBTFUL, Answered("4"))


async def test_a_card_first_posted_during_an_erasure_is_wiped_too(core):
    gate = core.platform.hold("card")
    core.submit(message(DOUBTFUL))
    await gate.reached.wait()
    await erase(core, at_once=True)
    gate.opened.set()
    await core.settle()
    assert core.platform.made["card"][-1].evidence is None


async def test_a_card_is_wiped_though_the_platform_was_down_at_the_erasure(core):
    await core.post(DOUBTFUL)
    core.platform.failures["card"] = [ConnectionError()] * (len(worker.RETRY_DELAYS) + 1)
    await erase(core, at_once=True)
    await core.settle()
    for _ in worker.RETRY_DELAYS:
        await core.settle(minutes=10)
    await upkeep(core, days=1)
    assert core.platform.made["card"][-1].evidence is None


async def test_a_step_that_can_never_run_does_not_keep_its_author_for_ever(core):
    core.moderation.worker.platforms.clear()
    case = await core.post(HATEFUL)
    await upkeep(core, days=31)
    assert (await core.step(case, StepKind.DELETE)).author is None


async def test_a_departed_community_leaves_no_row_after_its_grace(core):
    async def tables_in_use():
        async with core.db.read() as conn:
            return {
                name
                for name, table in metadata.tables.items()
                if await conn.scalar(select(func.count()).select_from(table))
            }

    core.submit(*(message(HATEFUL) for _ in range(8)))
    await core.settle()
    await core.rule(await core.newest(), Ruling.HATE)
    await core.moderation.communities.set_present(HOME, False)
    await upkeep(core, hours=23)
    assert {"cases", "raids", "strikes", "events", "counters"} <= await tables_in_use()
    await upkeep(core, hours=1)
    assert await tables_in_use() == {"key_check"}


async def test_a_moderator_with_more_reviews_than_a_statement_has_parameters(core):
    await core.rule(await core.post(HATEFUL), Ruling.HATE)
    await core.settle()
    async with core.db.write() as conn:
        left_out = ("id", "card", "author", "evidence")
        kept = [c.name for c in metadata.tables["cases"].c if c.name not in left_out]
        columns = ", ".join(f'"{name}"' for name in kept)
        for _ in range(15):
            await conn.exec_driver_sql(f"INSERT INTO cases ({columns}) SELECT {columns} FROM cases")
        await conn.exec_driver_sql(
            "INSERT INTO events (case_id, at, kind, ruling, actor, actor_key) "
            "SELECT cases.id, at, kind, ruling, actor, actor_key FROM cases, events"
        )
    await erase(core, MODERATOR)
    events = metadata.tables["events"]
    async with core.db.read() as conn:
        counts = await conn.execute(select(func.count(), func.count(events.c.actor)))
    assert counts.one() == (2**15 + 1, 0)
