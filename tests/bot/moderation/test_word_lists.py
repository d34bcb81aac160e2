import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.settings import Settings
from bot.errors import UserError
from bot.moderation.word_lists import checked_term, entries_of, read_list, with_entries, write_list
from classifier.lexicon import Lexicon, Term
from classifier.normalise import normalise
from classifier.verdict import Action, Category, Severity

TYPED = st.text("abZ1 '\"=+-@＝#.:éж漢🐸\ufeff\u200b", max_size=8) | st.text(max_size=8)


@pytest.mark.parametrize(
    "term", ["glorp", "glorp city", "g1orp", "14/88", "d'oh", "example.com", "🐸", "漢字", "глорп"]
)
def test_an_accepted_term_matches_itself(term):
    lexicon = Lexicon([Term(checked_term(term), Category.OTHER, Severity.MILD)])
    assert lexicon.find(normalise(f"well, {term} then"))


@pytest.mark.parametrize(
    "term",
    [
        *("gl*rp", "glorps?", r"\bglorp", "gl[o0]rp", "a|b", "^glorp", "glorp$", "glo+rp", "/gl/i"),
        *("", "...", "!", "\u200b", "a\x00b", "a, b", "see https://example.com", "<@1>", "@name"),
    ],
)
def test_a_term_that_would_not_match_what_it_seems_to_is_refused(term):
    with pytest.raises(UserError):
        checked_term(term)


@given(st.lists(st.tuples(TYPED, st.sampled_from(Action)), max_size=20))
def test_an_export_imports_without_loss_and_holds_no_formula(typed):
    settings = with_entries(Settings(), {"glorp": Action.WARN})
    for text, action in typed:
        try:
            settings = with_entries(settings, {checked_term(text): action})
        except UserError:
            continue
    exported = write_list(entries_of(settings))
    entries = read_list(exported.encode(), "words.csv", Action.DELETE)
    assert with_entries(Settings(), entries) == settings
    assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(exported)))
