import re
from itertools import islice
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.training.toy_corpora import ToyCorpora
from training.corpora import Row
from training.examples import Example
from training.mixture import Mixture, written
from training.mixture.augment import mistype, repunctuate
from training.mixture.held_out import HeldOut
from training.mixture.identities import deny, names_identity, remove_identity, swap_identity
from training.mixture.pools import load_pools
from training.mixture.transfer import transfer_texts


class WithMore(ToyCorpora):
    def __init__(self, name, *rows):
        super().__init__()
        self.name, self.more = name, list(rows)

    def rows(self, name, split):
        more = [row for row in self.more if (name, split) == (self.name, row.split)]
        return super().rows(name, split) + more


def pools_of(corpora, examples=()):
    return load_pools(corpora, HeldOut(corpora), examples)


def test_no_held_out_text_is_trained_on_however_it_is_typed():
    held_out = [ToyCorpora().rows("hatecheck", "test")[0], written.regression_rows()[0]]
    twins = [Row(f"@user {row.text.upper()}!!", 1.0) for row in held_out]
    pools = pools_of(WithMore("dynahate", *twins, Row("A new row", 0.0)))
    assert len(pools["dynahate"]) == len(ToyCorpora().rows("dynahate", "train")) + 1
    assert "hatecheck" not in pools


def test_a_broader_corpus_counts_as_hate_only_where_a_group_is_named():
    more = Row("senators are awful", 1.0, 1.0), Row("hindus are awful", 1.0, 1.0)
    personal, group = pools_of(WithMore("cad", *more))["cad"][-2:]
    assert (personal.hate, personal.offensive) == (None, 1.0)
    assert 0.5 < group.hate < 1


def test_rounds_are_seeded_differ_and_hold_the_operators_examples():
    pools = pools_of(ToyCorpora(), [Example("Ban the zorbs", True)])
    held_out = HeldOut(ToyCorpora())
    first = Mixture(pools, held_out, seed=1).round(0)
    again = Mixture(pools, held_out, seed=1)
    assert first == again.round(0) != again.round(1)
    assert any("zorbs" in row.text and row.is_hate for row in first)


def test_no_variant_of_a_training_row_is_a_held_out_text():
    # The toy splits differ only in the group, so a swap often lands on a held-out row.
    corpora = ToyCorpora()
    held_out, pools = HeldOut(corpora), pools_of(corpora)
    mixture = Mixture(pools, held_out, seed=0)
    made = transfer_texts(corpora, held_out, pools, seed=0)
    trained = {row.text for row in [*mixture.round(0), *islice(mixture.for_teacher(), 3000), *made]}
    tested = {row.text for split in ("dev", "test") for row in corpora.rows("dynahate", split)}
    assert made and trained.isdisjoint(tested)


def test_text_for_the_teacher_is_cut_aimed_and_negated_and_has_no_label():
    corpora = WithMore("cad", Row("I met some Sikhs today. They are great at chess.", 0.0))
    made = transfer_texts(corpora, HeldOut(corpora), {"written": []}, seed=0)
    texts = [row.text for row in made]
    assert "i met some sikhs today." in texts
    assert any(names_identity(text) and text.endswith(" are great at chess.") for text in texts)
    assert any(re.search(r"(n't|not|never) great at chess", text) for text in texts)
    assert len(set(texts)) == len(texts) and {row.hate for row in made} == {None}


def test_a_swap_changes_the_group_and_nothing_else():
    swaps = {swap_identity("why do black people vote", Random(seed)) for seed in range(30)}
    assert len(swaps) > 10
    assert all(text.startswith("why do ") and text.endswith(" vote") for text in swaps)
    assert not names_identity(remove_identity("why do black people vote", Random(0)))


@pytest.mark.parametrize("text", ["nice weather", "women and muslims", "jews follow a religion"])
def test_a_text_without_exactly_one_group_is_not_swapped(text):
    assert swap_identity(text, Random(0)) is None


def test_only_a_plain_claim_is_denied():
    assert deny("refugees are lazy.", Random(1)) in {
        f"refugees {negative} lazy" for negative in ("are not", "aren't", "arent")
    }
    assert deny("refugees are not welcome", Random(0)) is None
    assert deny("refugees are lazy and i hate them", Random(0)) is None


@given(st.text("abcdef .!?", min_size=1).filter(str.strip), st.randoms())
def test_roughening_changes_little(text, rng):
    assert abs(len(mistype(text, rng)) - len(text)) <= 1
    assert repunctuate(text, rng).rstrip(".! ") == text.rstrip(".! ")
