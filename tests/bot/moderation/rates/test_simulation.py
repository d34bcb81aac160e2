"""The estimator on servers whose true rates are known. `-m slow -s` prints the real figures."""

from pathlib import Path
from random import Random

import pytest

from bot.moderation.rates import wording
from classifier.calibration import sigmoid
from tests.simulated_servers import (
    COUNTRIES,
    Score,
    Text,
    equally_by_band,
    flags_only,
    hate_if_not_profane,
    scored,
    simulate,
    within_bands,
)
from training.corpora import Corpora

# The test splits that are labelled for hate and hold profanity, and one of everyday talk.
CORPORA = ("davidson", "dynahate", "measuring_hate_speech", "cad", "gab_hate_corpus")
EVERYDAY = "goemotions"


def made_up_texts():
    """Scores from a model that is calibrated for far less hate than these servers have."""
    random = Random(0)
    return [
        Text(scored(round(sigmoid(random.gauss(mean, 1.7)), 4), profane), is_hate)
        for profane, is_hate, mean in (
            (True, True, -0.3),
            (True, False, -3.5),
            (False, True, -1.5),
            (False, False, -6.5),
        )
        for _ in range(2000)
    ]


def test_labels_correct_a_miscalibrated_model_and_flags_alone_keep_coverage():
    truth = COUNTRIES["Australia"]
    runs = simulate(made_up_texts(), truth, [within_bands, flags_only], runs=30)
    banded, flagged = (Score.of([r.hate_if_profane for r in each], truth) for each in runs.values())
    assert banded.close >= 0.8
    assert banded.covered >= 0.9
    assert banded.width <= 0.15
    assert flagged.covered >= 0.9
    assert flagged.width > banded.width
    assert "Misses are unmeasured" in wording.misses(runs[flags_only][0], sampling=False)
    assert "Misses are measured" in wording.misses(runs[within_bands][0], sampling=True)


@pytest.mark.slow
def test_servers_drawn_from_the_test_splits(classifier, corpus_mirror, tmp_path: Path):
    corpora, rows = Corpora(tmp_path), []
    for name in (*CORPORA, EVERYDAY):
        split = [row for row in corpora.rows(name, "test") if len(row.text) <= 300]
        split = Random(0).sample(split, min(len(split), 2500))
        sides = {True: [], False: []}
        for row in split:
            sides[bool(classifier.read(row.text).matches)].append(row)
        rows += sides[True][:900] + sides[False][: 1500 if name == EVERYDAY else 150]
    verdicts = classifier.classify_many(row.text for row in rows)
    texts = [Text(verdict, row.is_hate) for verdict, row in zip(verdicts, rows, strict=True)]
    profane = [text.is_hate for text in texts if text.verdict.profane]
    print(f"\nModel {classifier.model}: {len(profane)} profane texts, {sum(profane)} hateful")

    scores = {}
    for truth in COUNTRIES.values():
        runs = simulate(texts, truth, [within_bands, flags_only, equally_by_band], runs=200)
        for picker, rates in runs.items():
            scores[truth, picker] = Score.of([each.hate_if_profane for each in rates], truth)
            print(f"prob(h|f) {truth:.1%}  {picker.__name__:16}{scores[truth, picker]}")
        rest = runs[flags_only][0].hate_if_not_profane
        print(f"prob(h|not f) {hate_if_not_profane(truth):.1%}, from the model alone: {rest}")
    for truth in COUNTRIES.values():
        banded = scores[truth, within_bands]
        assert banded.close >= 0.8
        assert banded.covered >= 0.9
        assert banded.width <= 0.15
        assert scores[truth, flags_only].covered >= 0.9
