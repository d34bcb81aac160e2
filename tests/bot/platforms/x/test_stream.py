import logging

import pytest

from bot.platforms.links import link_to
from bot.store import strikes
from bot.store.columns import member_key
from tests.support import DOUBTFUL, HATEFUL, eventually


async def test_a_strangers_post_is_only_flagged_and_says_so(bot, x):
    await bot.stream(secrets=x.secrets, mode="enforce", mute=True)
    x.post("nice people")
    post = x.post(HATEFUL)
    await bot.judged(2)
    [case] = await bot.cases()
    assert (case.action, case.evidence.text, case.removed) == ("delete", HATEFUL, False)
    assert link_to(case) == f"https://x.com/i/status/{post.id}"
    assert (await bot.deeds(case))[0].startswith("Flagged only")
    async with bot.moderation.db.read() as conn:
        assert not await strikes.live(conn, member_key("x", post.author), None)
    assert {call.route for call in x.requests} == {"get_rules", "change_rules", "stream"}
    assert not x.refused


async def test_a_long_post_is_judged_in_full_as_it_was_typed(bot, x):
    await bot.stream()
    text = "😀" * 24_000 + f" <b> & &lt; {HATEFUL}"
    assert (await bot.case_on(x.post(text))).evidence.text == text


async def test_fields_are_read_under_their_new_names_too(bot, x):
    await bot.stream()
    data = {"id": "12", "text": "cut…", "author_id": "5", "note_post": {"text": HATEFUL}}
    x.send({"data": data | {"edit_history_post_ids": ["11", "12"]}})
    x.send({"data": data | {"id": "11"}})
    x.post("nice people")
    await bot.judged(2)
    [case] = await bot.cases()
    assert (case.message_id, case.evidence.text) == ("12", HATEFUL)


async def test_the_plainest_x_is_enough(bot, x, caplog):
    """No search, and posts with only the fields that X always sends."""
    x.fail("search", 404)
    await bot.stream()
    x.drop()
    await eventually(lambda: "cannot be searched" in caplog.text)
    x.send({"data": {"id": "12", "text": HATEFUL}})
    await bot.judged(1)
    [case] = await bot.cases()
    assert (case.evidence.text, case.actionable) == (HATEFUL, False)


async def test_an_edited_post_stays_one_case_and_is_counted_once(bot, x):
    await bot.stream()
    first = x.post("nice people")
    second = x.edit(first, DOUBTFUL)
    await bot.case_on(second)
    third = x.edit(second, HATEFUL)
    await bot.case_on(third)
    x.deliver(second)
    x.post("more people")
    await bot.judged(2)
    [case] = await bot.cases()
    assert (case.message_id, case.evidence.text) == (third.id, HATEFUL)


async def test_reposts_and_the_accounts_own_posts_are_not_judged(bot, x):
    x.add_rule("people", tag="another app")
    await bot.stream(secrets=x.secrets)
    x.post(f"RT @someone: {HATEFUL}", is_repost=True)
    x.post(HATEFUL, author=x.account_id)
    x.post("nice people")
    await bot.judged(1)
    assert not await bot.cases()


async def test_bad_lines_are_logged_without_their_text_and_the_stream_goes_on(bot, x, caplog):
    x.add_rule("cats")
    await bot.stream()
    good = {"id": "7", "author_id": "8", "text": "private words \ud83d"}
    for line in (
        b'{"data": {"text": "private words',
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b"null",
        b"",
        {"data": ["private words"]},
        {"data": good | {"id": "../7"}},
        {"data": {"id": "6", "words": "private words"}},
        {"data": good | {"novelty": 1}, "matching_rules": 3},
        {"title": "ConnectionException", "detail": "A bare error."},
        {"errors": [{"title": "Listed error"}]},
    ):
        x.send(line)
    x.post("cats")
    await bot.case_on(x.post(HATEFUL))
    await bot.judged(3)
    causes = ("malformed line", "id: String", "text: Field required", "'novelty'")
    for cause in (*causes, "A bare error", "Listed error", "has no tag"):
        assert cause in caplog.text
    assert "private words" not in caplog.text
    assert len(x.calls("stream")) == 1


async def test_a_post_that_comes_by_every_way_is_judged_once(bot, x):
    await bot.protect(keywords=["people"])
    await x.connected()
    post = x.reply(HATEFUL)
    x.deliver(post)
    await eventually(lambda: x.billed["mentions"] and x.hidden)
    await bot.stop()
    await bot.protect(keywords=["people"])
    await x.connected()
    x.deliver(post)
    x.post("nice people")
    await bot.judged(2)
    assert len(await bot.cases()) == len(x.calls("hide")) == 1


async def test_text_expires_within_a_day(bot, x, skip_ahead):
    await bot.stream()
    await bot.case_on(x.post(HATEFUL))
    skip_ahead(hours=23, minutes=50)
    await bot.moderation.upkeep()
    [case] = await bot.cases()
    assert (case.evidence, case.author) == (None, None)


@pytest.mark.parametrize("by", ["author", "first", "second", "third"])
async def test_text_is_erased_by_author_or_by_any_id_of_a_post(bot, x, by):
    await bot.stream()
    versions = {"first": x.post("nice people")}
    versions["second"] = x.edit(versions["first"], HATEFUL)
    versions["third"] = x.edit(versions["second"], "fine people")
    await bot.case_on(x.post(DOUBTFUL, author="3000"))
    await bot.stop()
    await bot.start()
    if by == "author":
        await bot.moderation.privacy.erase_member("x", "2000", None, at_once=True)
    else:
        await bot.moderation.privacy.erase_message("x", versions[by].id)
    assert [case.evidence and case.evidence.text for case in await bot.cases()] == [None, DOUBTFUL]


async def test_no_token_or_text_reaches_a_log_or_the_disk(bot, x, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "bot")
    x.fail("stream", 503)
    x.fail("mentions", 503)
    await bot.protect(keywords=["people"], mute=True, mute_minutes=[10])
    await x.connected()
    x.reply(HATEFUL, author="24681357")
    await eventually(lambda: x.muted)
    await bot.stop()
    disk = b"".join(path.read_bytes() for path in bot.data_dir.iterdir())
    for private in (*x.secrets.values(), "bearer-token", HATEFUL, "24681357"):
        assert private not in caplog.text
        assert private.encode() not in disk
