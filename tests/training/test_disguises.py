import random

import pytest

from training.disguises import DISGUISES

TEXT = "@someone those people should leave https://example.com/page"


@pytest.mark.parametrize("name", DISGUISES)
def test_changes_the_words_repeatably_and_leaves_mentions_and_links(name):
    disguised = DISGUISES[name](TEXT, random.Random(1))
    assert disguised != TEXT
    assert disguised == DISGUISES[name](TEXT, random.Random(1))
    assert "@someone" in disguised
    assert "https://example.com/page" in disguised


@pytest.mark.parametrize("name", sorted(DISGUISES.keys() - {"padding"}))
@pytest.mark.parametrize("text", ["", "ok 42", "你好"])
def test_a_text_with_nothing_to_hide_is_unchanged(name, text):
    assert DISGUISES[name](text, random.Random(1)) == text
