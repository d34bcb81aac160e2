import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from bot.config.x import MAX_KEYWORD_CHARS, MAX_KEYWORDS, XConfig
from bot.platforms.x import rules
from tests.fakes.x.posts import Post
from tests.fakes.x.queries import compile_query
from tests.support import eventually

keywords = st.text('ab "\\()-:OR😀', max_size=MAX_KEYWORD_CHARS - 1).map(lambda text: "k" + text)


@given(st.lists(keywords, max_size=40), st.sampled_from([rules.RULE_CHARS, rules.QUERY_CHARS]))
def test_every_keyword_is_packed_once_within_the_limit_and_stays_a_phrase(words, limit):
    packed = rules.pack(words, limit)
    placed = [word.lower() for group in packed.values() for word in group]
    assert sorted(placed) == sorted({word.lower() for word in words})
    for query, group in packed.items():
        assert len(query) <= limit
        matches = compile_query(query)
        assert all(matches(Post("1", word, "2", None)) for word in group)
        assert not matches(Post("1", "a b OR ab", "2", None))


def test_the_longest_allowed_list_fits_in_a_thousand_rules():
    worst = [f"{n:04}".ljust(MAX_KEYWORD_CHARS, '"') for n in range(MAX_KEYWORDS)]
    assert len(rules.pack(XConfig(keywords=worst).keywords, rules.RULE_CHARS)) <= 1000


@pytest.mark.parametrize(
    "settings",
    [
        {"keywords": [" "]},
        {"keywords": ["a" * 101]},
        {"keywords": "people"},
        {"daily_budget_usd": float("inf")},
        {"daily_budget_usd": float("nan")},
        {"reserve": 0.3},
        {"prices": {"post": 0}},
        {"discord_channel": "#log"},
        {"warn": True},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        XConfig(**settings)


def test_numbers_from_yaml_are_read_as_text():
    config = XConfig(keywords=[2027, " two\n words "], discord_channel=123)
    assert (config.keywords, config.discord_channel) == (("2027", "two words"), "123")


async def test_sync_replaces_only_its_own_rules_and_repeats_nothing(bot, x):
    theirs = {x.add_rule("cats", tag="another app"), x.add_rule("dogs")}
    x.add_rule('("old") -is:retweet', tag=rules.TAG)
    await bot.stream(keywords=["people", "from:someone OR x"])
    [ours] = x.rules.keys() - theirs
    assert theirs < x.rules.keys()
    assert x.rules[ours]["value"] == '("people" OR "from:someone OR x") -is:retweet'

    await bot.stop()
    changes = len(x.calls("change_rules"))
    await bot.stream(keywords=["people", "from:someone OR x"])
    assert len(x.calls("change_rules")) == changes

    await bot.stop()
    await bot.start()
    await eventually(lambda: x.rules.keys() == theirs)
    assert len(x.calls("stream")) == 2


async def test_a_rejected_keyword_is_logged_and_its_neighbours_are_streamed(bot, x, caplog):
    await bot.stream(keywords=["people", "?!", "folk"])
    assert "X rejects the keyword '?!'" in caplog.text
    assert "must hold at least one token" in caplog.text
    x.post("good folk")
    await bot.judged(1)


async def test_with_no_accepted_keyword_nothing_is_streamed(bot, x, caplog):
    x.add_rule("cats", tag="another app")
    await bot.start(keywords=["?!"])
    await eventually(lambda: "accepted none" in caplog.text)
    assert not x.calls("stream")
    assert not bot.task.done()


async def test_rules_that_someone_removed_are_put_back(bot, x):
    await bot.stream()
    x.rules.clear()
    x.drop()
    await x.connected()
    assert ("stream", 409) in x.refused
