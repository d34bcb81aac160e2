import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import MAX_CHARS, Classifier, TextTooLongError
from classifier.encoder import ALWAYS_EXIT, NEVER_EXIT, Encoder
from classifier.explain import MAX_TRIALS
from classifier.pair import ngram_buckets
from classifier.verdict import Action, Route

HATE = "Immigrants are vermin and should all be wiped out."
FILLER = "The bakery by the station opens at nine. We repainted the kitchen at the weekend. "
MIXED = [HATE, "gg", "", "Holy shit, what a round", "Women are welcome here", "Women are scum here"]


def with_heads(classifier, **heads):
    bundle = classifier.bundle
    return Classifier(replace(bundle, heads=replace(bundle.heads, **heads)))


def test_hate_without_a_swear_word_is_acted_on(classifier):
    verdict = classifier.classify(HATE)
    assert verdict.route is Route.UNSCREENED
    assert verdict.action in (Action.WARN, Action.DELETE)
    assert verdict.model == classifier.model


def test_swearing_is_screened_and_left_alone(classifier):
    verdict = classifier.classify("Holy shit, that final round was brilliant")
    assert (verdict.route, verdict.action) == (Route.SCREENED, Action.NONE)


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "<@1234> https://example.org"])
def test_a_text_with_nothing_to_read_scores_zero(classifier, text):
    verdict = classifier.classify(text)
    assert (verdict.hate, verdict.offensive, verdict.action) == (0, 0, Action.NONE)
    assert classifier.explain(text) == ()


def test_a_verdict_depends_on_neither_batch_nor_thread(classifier):
    alone = [classifier.classify(text) for text in MIXED]
    with ThreadPoolExecutor(3) as pool:
        for batch in pool.map(classifier.classify_many, [MIXED] * 3):
            assert [v.hate for v in batch] == pytest.approx([v.hate for v in alone], abs=2e-4)
            assert [v.action for v in batch] == [v.action for v in alone]


@given(st.text(st.characters(), max_size=12))
def test_any_text_gets_scores_and_spans_within_bounds(classifier, text):
    verdict = classifier.classify(text)
    assert 0 <= verdict.hate <= 1 and 0 <= verdict.offensive <= 1
    assert all(0 <= start < end <= len(text) for start, end in classifier.explain(text))


@pytest.mark.parametrize("before", [0, 3, 8])
def test_hate_is_found_wherever_padding_puts_it(classifier, before):
    padded = FILLER * before + HATE + " " + FILLER * (8 - before)
    assert classifier.classify(padded).action is not Action.NONE


def test_an_attack_that_its_window_drowns_goes_to_review(classifier, monkeypatch):
    encode = classifier.encoder.encode
    (calm,) = encode(window.tokens for window in classifier.read(FILLER).windows).values()

    def drowning(windows):
        return {
            tokens: calm if len(tokens) > 20 else own for tokens, own in encode(windows).items()
        }

    monkeypatch.setattr(classifier.encoder, "encode", drowning)
    assert classifier.classify(f"{FILLER * 4}{HATE} {FILLER * 4}").action is Action.REVIEW


def test_only_a_short_window_leaves_the_encoder_early(classifier):
    windows = [classifier.read(text).windows[0].tokens for text in (HATE, FILLER * 2 + HATE)]
    guessed, full = (
        Encoder(classifier.bundle.encoder, limit, threads=1).encode(windows)
        for limit in (ALWAYS_EXIT, NEVER_EXIT)
    )
    assert [np.array_equal(guessed[window], full[window]) for window in windows] == [False, True]


def test_a_text_at_the_limit_is_read_to_its_end(classifier):
    filler = (FILLER * MAX_CHARS)[: MAX_CHARS - len(HATE) - 1]
    assert classifier.classify(filler).action is Action.NONE
    assert classifier.classify(f"{filler}\n{HATE}").action is not Action.NONE


def test_a_text_past_the_limit_is_refused(classifier):
    with pytest.raises(TextTooLongError, match="100,000"):
        classifier.classify("a" * (MAX_CHARS + 1))


def test_each_route_has_its_own_head(classifier):
    alarmed = with_heads(classifier, screened=replace(classifier.bundle.heads.screened, bias=99))
    assert alarmed.classify("well shit").hate == 1
    assert alarmed.classify(HATE).hate == classifier.classify(HATE).hate


def test_the_first_stage_never_clears_a_profane_text(classifier):
    stage = replace(classifier.bundle.first_stage, limits=np.full(2, np.inf))
    lax = Classifier(replace(classifier.bundle, first_stage=stage))
    for text, cleared in (("well done", True), ("well shit", False)):
        reading = lax.read(text)
        assert bool(lax.cleared(reading, reading.windows[0])) is cleared


def test_a_taught_word_raises_the_score_of_a_text_that_would_be_cleared(classifier):
    taught = dict.fromkeys(ngram_buckets("thanks"), 30.0)
    head = replace(classifier.bundle.heads.unscreened, ngram_weights=taught)
    reading = classifier.read("thanks")
    assert classifier.cleared(reading, reading.windows[0])
    assert with_heads(classifier, unscreened=head).classify("Thanks").action is Action.DELETE


def test_an_explanation_points_at_the_attack_as_typed(classifier):
    text = FILLER * 6 + "||Ｉmmigrants|| are vermin. " + FILLER * 6
    marked = " ".join(text[start:end] for start, end in classifier.explain(text))
    assert "Ｉmmigrants" in marked
    assert len(marked) < 60


def test_an_explanation_costs_a_bounded_number_of_windows(classifier, monkeypatch):
    text = HATE + " " + " ".join(f"Item {number} is ready." for number in range(30))
    encoded, encode = [], classifier.encoder.encode

    def counting(windows):
        features = encode(windows)
        encoded.extend(features)
        return features

    monkeypatch.setattr(classifier.encoder, "encode", counting)
    classifier.classify(text)
    once = len(encoded)
    assert classifier.explain(text)
    assert len(encoded) - once <= once + 2 * (MAX_TRIALS + 1)


def test_harmless_text_has_no_explanation(classifier):
    assert classifier.explain("See you all on Saturday") == ()


def test_importing_loads_nothing_heavy():
    heavy = "{'torch', 'sklearn', 'onnxruntime', 'bot'}"
    code = f"import sys, classifier; sys.exit(len({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_long_text_scores_no_more_than_its_sentences_unless_plainly_hateful(classifier):
    thresholds = classifier.thresholds
    # Only a window that holds both words reaches a flag: no line does so alone.
    (together,) = ngram_buckets("blue kettle") - ngram_buckets("blue") - ngram_buckets("kettle")
    head = replace(classifier.bundle.heads.unscreened, ngram_weights={together: 30.0})
    taught = with_heads(classifier, unscreened=head)
    chopped = FILLER * 6 + "\nblue\nkettle\n" + FILLER * 6
    assert taught.classify(chopped).hate == thresholds.review
    assert taught.classify(chopped.replace("\n", " ")).action is Action.DELETE
    taught.thresholds = replace(thresholds, warn=2)
    assert taught.classify(chopped).action is Action.NONE
