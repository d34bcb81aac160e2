"""The insight page's figures, and the operator's page."""

import json
import re
from datetime import timedelta

import pytest

from bot import clock
from bot.domain.case import Evidence, Ruling, Visibility
from bot.domain.message import CommunityId, Place
from bot.jobs import rates
from bot.models import Check, Report, Run, State, list_models
from bot.models.history import changing_history, shipped_model
from bot.moderation.rates import survey
from bot.store import browse, x
from bot.web import figures as figures_module
from bot.web.figures import Figures, Scope, split
from bot.web.terms import top_terms
from classifier.verdict import Category, Match, Severity
from tests.bot.harness import GENERAL, HOME, message
from tests.support import DOUBTFUL, HATEFUL

GAMES = Place("11", "games")
ONLY_GENERAL = Visibility(frozenset({GENERAL.channel_id}))


@pytest.fixture
async def traffic(core):
    """Yesterday 100 messages in #games, one flagged; today 101 in #general, two flagged."""
    await core.configure(raid_flags=500)
    core.submit(*(message("good game", place=GAMES) for _ in range(99)))
    await core.rule(await core.post(HATEFUL, place=GAMES), Ruling.HATE)
    await rates.refresh(core.moderation, core.moderation.communities.get(HOME))
    await core.settle(days=1)
    core.submit(*(message(text) for text in ["nice one", "well shit", "score:0.32"] * 33))
    await core.rule(await core.post(DOUBTFUL), Ruling.NOT_HATE)
    await core.rule(await core.post(DOUBTFUL), Ruling.HATE)
    await rates.refresh(core.moderation, core.moderation.communities.get(HOME))


async def test_charts_count_only_what_the_reader_sees(core, traffic):
    figures = Figures(core.moderation)

    async def last_two_days(name, visibility):
        return list((await figures.panels[name](Scope(HOME, visibility))).series[""].values())[-2:]

    assert await last_two_days("volume", None) == [100, 101]
    assert await last_two_days("flags", None) == [1, 2]
    assert await last_two_days("volume", ONLY_GENERAL) == [0, 101]
    assert await last_two_days("flags", ONLY_GENERAL) == [0, 2]
    assert len(await last_two_days("hate-if-not-profane", None)) == 2
    assert await last_two_days("hate-if-not-profane", ONLY_GENERAL) == []
    for visibility, expected in [(None, [0.5, 0]), (ONLY_GENERAL, [0.5])]:
        bars = (await figures.panels["overturns"](Scope(HOME, visibility))).bars
        assert [rate.value for _, rate in bars] == expected and bars[0][0] == "0.50–0.60 (2)"
    shares = split((await figures.report(Scope(HOME, None))).overall)
    assert sum(shares.values()) == pytest.approx(1)
    assert shares["Both"] + shares["Profanity only"] == pytest.approx(33 / 201)


async def test_one_readers_cached_figures_never_reach_another(web, traffic):
    operator, moderator = await web.operator(), await web.moderator(ONLY_GENERAL)
    everything = (await operator.get("/insight/rates")).page
    assert "<dd>201</dd>" in everything and "hate-if-profane.svg" in everything
    assert "<dd>101</dd>" in (await moderator.get("/insight/rates")).page
    for client, shows_games in ((operator, True), (moderator, False)):
        chart = await client.get("/insight/overturns.svg", theme="dark")
        assert chart.content_type == "image/svg+xml"
        assert ("0.95–1.00" in chart.page) == shows_games
    assert (await operator.get("/insight/flags.svg", theme="pink")).status == 400


async def test_a_busy_communitys_rates_are_the_full_ones_kept_an_hour(core, traffic, monkeypatch):
    monkeypatch.setattr(figures_module, "_BUSY", 1)
    figures, scope = Figures(core.moderation), Scope(HOME, ONLY_GENERAL)
    brief, full = await figures.report(scope), await survey.measure(core.db, *scope)
    assert brief.overall == full.overall and brief.overall.messages == 101

    def ranked(report):
        parts = report.channels | report.categories
        return {key: (each.profane_messages, each.hate_if_profane) for key, each in parts.items()}

    assert ranked(brief) == ranked(full) and all(rate for _, rate in ranked(brief).values())
    await core.post("nice one")
    figures.forget()
    assert await figures.report(scope) is brief
    assert (await figures.report(Scope(HOME, None))).overall.messages == 201


async def test_a_new_community_is_told_what_is_missing_and_sees_its_ruling_at_once(web, core):
    case, client = await core.post(DOUBTFUL), await web.moderator()
    page = (await client.get("/insight/rates")).page
    assert "1 of 100" in page and "of 0 reviewed" in page and "Too little" not in page
    assert "No flag has been reviewed" in (await client.get("/insight/overturns.svg")).page
    await client.rule("not_hate", case)
    assert "of 1 reviewed" in (await client.get("/insight/rates")).page
    assert "0.50–0.60 (1)" in (await client.get("/insight/overturns.svg")).page


async def test_a_period_beyond_reach_says_where_its_figures_start(web, core, traffic, monkeypatch):
    monkeypatch.setattr(browse, "REACH", 2)
    assert "From the newest 2 cases only" in (await (await web.operator()).get("/insight")).page
    flags = await Figures(core.moderation).panels["flags"](Scope(HOME, None))
    assert flags.series[""][clock.now().date() - timedelta(days=1)] is None


async def test_the_sliders_replay_the_past_and_change_nothing(web, core, traffic):
    client = await web.moderator()

    async def replayed(review, warn, delete):
        page = (await client.get("/insight/what-if", review=review, warn=warn, delete=delete)).page
        rows = re.findall(r'"row">(.*?)</th>\s*<td.*?>(\d+)</td>\s*<td.*?<b>(\d+)', page)
        return {name: (int(now), int(tried)) for name, now, tried in rows}

    assert await replayed(0.25, 0.5, 0.99) == {
        "Sent for review": (2, 33),
        "Warned": (0, 3),
        "Deleted": (1, 0),
        "Confirmed as hate": (1, 2),
        "Overturned": (0, 1),
    }
    assert all(now == tried for now, tried in (await replayed(0.5, 0.75, 0.9)).values())
    await core.configure(rules={"hate": {"review": 0.25, "warn": 0.5, "delete": 0.99}})
    assert all(now == tried for now, tried in (await replayed(0.25, 0.5, 0.99)).values())
    for levels in ({"review": 0.9, "warn": 0.5, "delete": 1}, {"review": "nan"}, {}):
        assert (await client.get("/insight/what-if", **levels)).status == 400


def test_terms_count_once_a_message_under_their_plain_spelling():
    disguised = Match("shit", Category.OTHER, Severity.STRONG, 0, 4)
    top = top_terms(
        [
            Evidence("sh1t, the Turnips turnips #Veg <@123> @someone", (disguised,)),
            Evidence("turnips #veg #soup https://example.test/#page <#456>"),
        ]
    )
    assert top.words == [("turnips", 2), ("shit", 1)]
    assert top.hashtags == [("#veg", 2), ("#soup", 1)]


async def test_the_operator_reads_a_gate_report_and_rolls_back_once(web):
    check = Check(name="Recall", shipped="1", incumbent="2", candidate="3", rule="up", passed=True)
    run = Run(
        **dict.fromkeys(("model", "base", "attempt"), "abc123"),
        at=clock.now(),
        state=State.PROMOTED,
        full=False,
        shipped=shipped_model(),
        examples=200,
        report=Report(summary="It gains.", checks=[check]),
    )
    with changing_history(web.config.data_dir) as history:
        history.runs.append(run)
    client = await web.operator()
    page = (await client.get("/operator")).page
    assert "It gains." in page and "Recall" in page and "Roll back" in page
    assert (
        "Rolled back from abc123" in (await client.post("/operator/rollback", model="abc123")).page
    )
    assert list_models(web.config)[-1].status == "serving"
    assert (await client.post("/operator/rollback", model="abc123")).status == 400


async def test_the_operator_sees_the_spend_and_writes_examples(web, core):
    await core.configure(CommunityId("x", "feed"))
    async with core.db.write() as conn:
        await x.add_spend(conn, clock.now().date(), x.Meter.KEYWORDS, 50, 250_000)
    client = await web.operator()
    page = (await client.post("/operator/examples", text="a\r\nb", label="not_hate")).page
    assert "Example saved" in page and "$0.25" in page and "50 posts read" in page
    assert (await client.post("/operator/examples", text=" ", label="hate")).status == 400
    [written] = (web.config.data_dir / "examples").glob("*.jsonl")
    assert json.loads(written.read_text()) == {"text": "a\nb", "label": 0}
