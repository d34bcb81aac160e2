import re

from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.discord.text import FIELD_LIMIT, inert, length, lines_within, spoiler

HOSTILE = st.lists(
    st.sampled_from([*"\\|`*_~<>#-[]()@\n a\u202e\ud800😀", "||", "@everyone", "https://", "```"])
).map("".join)


@given(HOSTILE, st.integers(1, 40), st.integers(0, 60))
def test_a_spoiler_is_one_line_that_nothing_can_close_early(text, limit, around):
    hidden = spoiler(text, limit, around)
    assert re.match(r"\|\|(.+?)\|\|", hidden)[0] == hidden
    assert length(hidden) <= 2 * limit + 7


@given(HOSTILE)
def test_no_markup_link_or_mention_is_left_live(text):
    unescaped = re.sub(r"\\.", "x", inert(text, keep_lines=True))
    assert not re.search(r"[\\*_~|`\[<]|^\s*[>#-]|://|@everyone", unescaped, re.MULTILINE)


@given(st.lists(st.text("ab😀", min_size=1, max_size=600), max_size=12))
def test_lines_are_kept_whole_and_fit(lines):
    shown = lines_within(lines)
    assert length(shown) <= FIELD_LIMIT
    assert all(line in lines or line.startswith("…") for line in shown.splitlines())


def test_an_excerpt_holds_the_place_of_interest():
    text = f"{'a ' * 1000}needle{' b' * 1000}"
    assert "needle" in spoiler(text, 100, around=text.index("needle"))
