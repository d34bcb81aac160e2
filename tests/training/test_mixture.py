from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.training.toy_corpora import ToyCorpora
from training.corpora import Row
from training.examples import Example
from training.mixture import Mixture, written
from training.mixture.augment import mistype, repunctuate
from training.mixture.identities import deny, names_identity, remove_identity, swap_identity
from training.mixture.pools import load_pools


class WithMore(ToyCorpora):
    def __init__(self, name, *rows):
        super().__init__()
        self.name, self.more = name, list(rows)

    def rows(self, name, split):
        more = [row for row in self.more if (name, split) == (self.name, row.split)]
        return super().rows(name, split) + more


def test_no_held_out_text_is_trained_on_however_it_is_typed():
    held_out = [ToyCorpora().rows("hatecheck", "test")[0], written.regression_rows()[0]]
    twins = [Row(f"@user {row.text.upper()}!!", 1.0) for row in held_out]
    pools = load_pools(WithMore("dynahate", *twins, Row("A new row", 0.0)))
    assert len(pools["dynahate"]) == len(ToyCorpora().rows("dynahate", "train")) + 1
    assert "hatecheck" not in pools


def test_a_broader_corpus_counts_as_hate_only_where_a_group_is_named():
    more = Row("senators are awful", 1.0, 1.0), Row("hindus are awful", 1.0, 1.0)
    personal, group = load_pools(WithMore("cad", *more))["cad"][-2:]
    assert (personal.hate, personal.offensive) == (None, 1.0)
    assert 0.5 < group.hate < 1


def test_rounds_are_seeded_differ_and_hold_the_operators_examples():
    pools = load_pools(ToyCorpora(), [Example("Ban the zorbs", True)])
    first = Mixture(pools, seed=1).round(0)
    assert first == Mixture(pools, seed=1).round(0) != Mixture(pools, seed=1).round(1)
    assert any("zorbs" in row.text and row.is_hate for row in first)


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
