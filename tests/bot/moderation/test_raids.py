from bot.domain.message import Person
from bot.moderation.raids import COOLDOWN
from tests.bot.harness import ALICE, BOB, ELSEWHERE, message
from tests.support import DOUBTFUL, HATEFUL

RAIDERS = [Person(str(n), f"raider {n}") for n in range(4)]


async def raid(core, messages=12):
    core.submit(*(message(HATEFUL, RAIDERS[n % len(RAIDERS)]) for n in range(messages)))
    await core.settle()


async def test_a_raid_has_every_case_but_one_alert_and_one_sanction_each(core):
    await core.configure(timeouts=True, ladder=(10, 60))
    await raid(core)
    await core.settle(minutes=2)
    await raid(core)
    await core.settle(seconds=5)
    made = core.platform.made
    assert len(set(core.platform.deleted)) == len(await core.cases()) == 24
    assert sorted(member for member, _ in made["timeout"]) == [raider.id for raider in RAIDERS]
    assert (made["notice"], made["card"]) == ([], [])
    assert [raid.alert for raid, _ in made["raid"]].count(None) == 1
    _, tally = made["raid"][-1]
    assert (tally.cases, tally.members, tally.removed, tally.not_removed) == (24, 4, 24, 0)


async def test_a_raid_ends_by_itself_and_its_alert_stops(core):
    await raid(core)
    await core.settle(seconds=COOLDOWN.seconds + 10)
    edits = len(core.platform.made["raid"])
    await core.settle(hours=1)
    assert len(core.platform.made["raid"]) == edits
    assert (await core.post(HATEFUL)).raid_id is None


async def test_flags_that_are_few_slow_elsewhere_or_reported_make_no_raid(core, skip):
    await core.configure(raid_flags=4)
    await core.configure(ELSEWHERE)
    for _ in range(2):
        core.submit(*(message(DOUBTFUL) for _ in range(3)), message(DOUBTFUL, community=ELSEWHERE))
        await core.moderation.reviews.report(message("a quiet remark"), BOB)
        await core.settle()
        skip(seconds=61)
    assert {case.raid_id for case in await core.cases()} == {None}


async def test_an_appeal_gives_a_raids_case_a_card(core):
    await raid(core)
    case = await core.post(HATEFUL)
    await core.moderation.reviews.appeal(case.id, ALICE, "I was quoting them")
    await core.settle()
    assert [shown.id for shown in core.platform.made["card"]] == [case.id]
