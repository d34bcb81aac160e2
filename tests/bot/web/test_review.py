"""The queue, the log, a case and rulings."""

import csv
import html
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.case import Ruling
from bot.domain.message import CommunityId, Person, Place
from bot.web import search
from bot.web.rendering import pieces
from classifier.verdict import Span
from tests.bot.harness import ALICE, BOB, HOME, MODERATOR, message
from tests.support import DOUBTFUL, HATEFUL


async def test_each_filter_narrows_the_log(web, core):
    x = CommunityId("x", "feed")
    await core.configure(x)
    old = await core.post(f"{DOUBTFUL} Straße")
    await core.rule(old, Ruling.NOT_HATE)
    await core.settle(days=2)
    deleted = await core.post(HATEFUL, BOB, place=Place("11", "games", thread_id="12"))
    sworn = await core.post(f"shit, {DOUBTFUL}")
    post = await core.post(DOUBTFUL, Person("5", "user 5"), community=x, actionable=False)
    client = await web.operator()
    for query, expected in [
        ({}, [post, sworn, deleted, old]),
        ({"community": str(x)}, [post]),
        ({"status": "overturned"}, [old]),
        ({"action": "delete", "status": ""}, [deleted]),
        ({"channel": "11", "community": str(HOME)}, [deleted]),
        ({"member": f" {ALICE.id} "}, [sworn, old]),
        ({"member": "5"}, [post]),
        ({"category": "other", "community": str(HOME)}, [sworn]),
        ({"until": "2030-01-07"}, [old]),
        ({"since": "2030-01-09", "until": "2030-01-09"}, [post, sworn, deleted]),
        ({"text": "STRASSE"}, [old]),
        ({"text": "bystander"}, [deleted]),
        ({"text": "strasse", "since": "2030-01-08"}, []),
    ]:
        assert await client.listed(**query) == [case.id for case in expected], query
    assert await client.listed("/queue") == [post.id, sworn.id, deleted.id]


async def test_bad_filters_are_explained(web):
    client = await web.moderator()
    for query, reason in [
        ({"status": "nope"}, "Status"),
        ({"since": "yesterday"}, "Since"),
        ({"until": "9999-12-31"}, "Until"),
        ({"since": "2030-02-01", "until": "2030-01-01"}, "Swap"),
        ({"text": "a", "since": "2029-01-01", "until": "2030-01-01"}, "31 days"),
        ({"before": "2030-01-01T00:00:00Z", "before_id": "9" * 30}, "Before id"),
        ({"channel": "\0"}, "Channel"),
    ]:
        response = await client.get("/log", **query)
        assert response.status == 400 and reason in response.page, query


async def test_older_links_reach_every_match_once(web, core, monkeypatch):
    for name, small in {"PAGE_SIZE": 3, "_BATCH": 2, "MAX_SEARCH_CASES": 4}.items():
        monkeypatch.setattr(search, name, small)
    await core.configure(raid_flags=500)
    core.submit(*(message(f"{DOUBTFUL} {'needle' * (n % 9 < 4)}") for n in range(20)))
    await core.settle()
    cases = (await core.cases())[::-1]
    client = await web.moderator()
    for text in ("", "needle"):
        found, address = [], f"/queue?text={text}"
        while address:
            found += await client.listed(address)
            older = re.search(r'rel="next" href="(.*?)"', (await client.get(address)).page)
            address = older and html.unescape(older[1])
        assert found == [case.id for case in cases if text in case.evidence.text]


async def test_a_case_shows_its_words_history_and_appeal_until_erased(web, core):
    case = await core.post(f"shit, {HATEFUL}")
    await core.moderation.reviews.appeal(case.id, ALICE, "it was a film quote")
    client = await web.moderator()
    page = (await client.get(f"/cases/{case.id}")).page
    assert re.search(r'"listed ">shit</mark>.*" driver">dreadful</mark>', page)
    assert "it was a film quote" in page and "Deleted the message." in page

    page = (await client.rule("not_hate", case, back=f"/cases/{case.id}")).page
    assert f"Case {case.id} overturned: not hate." in page
    assert f"by <bdi>{MODERATOR.name}" in page
    await client.post(f"/cases/{case.id}/restore")
    await core.settle()
    assert core.platform.made["restore"] == [case.message_id]

    await core.moderation.privacy.erase_member("discord", ALICE.id, HOME)
    for path in (f"/cases/{case.id}", "/log", "/log.csv", "/insight/terms"):
        response = await client.get(path)
        assert response.status == 200
        assert not re.search(f"dreadful|film quote|{ALICE.name}|{ALICE.id}", response.page)


async def test_bulk_rulings_skip_a_case_that_changed_and_say_so(web, core):
    first, second, third = [await core.post(DOUBTFUL) for _ in range(3)]
    await core.rule(second, Ruling.NOT_HATE)
    client = await web.moderator()
    page = (await client.rule("delete", first, second, third)).page
    assert "2 cases upheld" in page and f"Case {second.id} was reviewed or edited" in page
    await core.settle()
    assert sorted(core.platform.deleted) == [first.message_id, third.message_id]

    assert (await client.rule("pass", first)).status == 409
    assert (await client.rule("hate")).status == 400
    assert (await client.rule("ban", first)).status == 400
    assert (await client.rule("hate", first, back="//elsewhere.test")).status == 400


async def test_the_export_follows_the_filters_and_holds_no_formula(web, core):
    await core.post(HATEFUL)
    await core.post(f"=1+1 {DOUBTFUL} \ud83d", Person("7", "@SUM(1)"))
    client = await web.moderator()
    response = await client.get("/queue.csv", action="review")
    [row] = csv.DictReader(io.StringIO(response.page.removeprefix("\ufeff")))
    assert row["text"].startswith(f"'=1+1 {DOUBTFUL}") and row["author_name"] == "'@SUM(1)"
    assert "attachment" in response.headers["Content-Disposition"]
    assert len(await client.listed()) == 2


async def test_trying_a_text_uses_the_servers_policy_and_stores_nothing(web, core):
    client = await web.moderator()
    assert "It swears, but" in (await client.post("/try", text="well shit")).page
    assert "left alone" in (await client.post("/try", text="")).page
    assert "It would be deleted" in (await client.post("/try", text=HATEFUL)).page
    await core.configure(words={"turnip": "warn"})
    assert "would be warned" in (await client.post("/try", text="you turnip")).page
    assert (await client.post("/try", text="a " * 20_000)).status == 400
    assert not await core.cases()


spans = st.lists(st.builds(Span, st.integers(0, 40), st.integers(0, 40)), max_size=4)


@given(st.text(max_size=30), spans, spans)
def test_highlighting_keeps_the_text_and_marks_just_the_spans(text, listed, drivers):
    marks = [(char, *p[1:]) for p in pieces(text, listed, drivers) for char in p.text]
    assert marks == [
        (char, *(any(start <= i < end for start, end in kind) for kind in (listed, drivers)))
        for i, char in enumerate(text)
    ]
