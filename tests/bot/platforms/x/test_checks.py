from bot.config import Config
from bot.platforms.x.checks import diagnose
from tests.support import HATEFUL


async def report(x, secrets, db=None, **settings):
    config = Config.model_validate({"x": {"api_url": x.api_url, **settings}})
    findings = await diagnose(config, secrets, db)
    return [f.detail for f in findings if not f.ok], " ".join(f.detail for f in findings)


async def test_doctor_spends_nothing_and_changes_nothing(x):
    x.reply(HATEFUL)
    faults, text = await report(x, x.secrets, keywords=["people"], mentions_budget_usd=0.5)
    assert not faults
    assert "buys 200 posts a day" in text and "buys 500 posts a day" in text
    assert f"Accepted for account {x.account_id}" in text
    assert not +x.billed and not x.rules and not x.refused


async def test_doctor_shows_todays_spend(bot, x):
    await bot.stream()
    await bot.case_on(x.post(HATEFUL))
    _, text = await report(x, x.bearer, bot.moderation.db, keywords=["people"])
    assert "$0.005 of $1.00 spent today" in text


async def test_doctor_names_each_fault(x):
    [keyword], _ = await report(x, x.bearer, keywords=["people", "?!"])
    assert "'?!'" in keyword
    [token], _ = await report(x, {"X_BEARER_TOKEN": "wrong"}, keywords=["people"])
    assert "Check X_BEARER_TOKEN" in token
    [keys], _ = await report(x, x.secrets | {"X_API_SECRET": "wrong"}, keywords=["people"])
    assert "X_API_SECRET" in keys
    [channel], _ = await report(x, x.bearer, keywords=["people"], discord_channel="1")
    assert "DISCORD_TOKEN" in channel
    assert await report(x, {}) == ([], "Off, since X_BEARER_TOKEN is not set.")
