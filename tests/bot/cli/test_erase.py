from tests.bot.harness import ALICE, BOB, hatescreen
from tests.support import DOUBTFUL


async def test_erase_takes_open_cases_and_the_running_bot_wipes_their_cards(core, tmp_path):
    await core.post(DOUBTFUL)
    await core.post(DOUBTFUL, BOB)
    await hatescreen(tmp_path, "erase", "--platform", "discord", "--member", ALICE.id)
    await core.settle()
    assert [case.author for case in await core.cases()] == [None, BOB]
    assert core.platform.made["card"][-1].evidence is None
