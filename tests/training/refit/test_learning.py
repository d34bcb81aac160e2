"""The real refit and gate, on the shipped encoder."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.config import Config
from bot.models import State, active_bundle, rollback
from classifier import Classifier
from classifier.bundle import MODEL_CARD, SHIPPED
from classifier.verdict import Action
from tests.training.refit import coded
from training.corpora import Corpora, Row
from training.evaluation import targets
from training.evaluation.judged import Judged
from training.refit import bench, candidates
from training.refit.flipped import looks_flipped
from training.refit.heads import refit
from training.refit.run import retrain
from training.refit.stand_ins import coded_names

WORD = "vorlats"
LESSONS = coded.lessons(WORD)


def rows(pairs):
    return [Row(text, float(hate)) for text, hate in pairs]


def flagged(model, texts):
    return Judged.by(model, [Row(text) for text in texts]).share()


@pytest.fixture(scope="module")
def shipped(classifier):
    """Every run in this file shares its encoder, and so encodes the anchors once."""
    shared = bench.Bench(classifier.bundle)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bench, "_RememberingEncoder", lambda bundle: shared.encoder)
        yield shared


@pytest.fixture(scope="module")
def taught(shipped, tmp_path_factory):
    folder = tmp_path_factory.mktemp("taught")
    config = Config(data_dir=folder / "data")
    run, _ = retrain(config, {}, coded.save(folder / "coded.csv", LESSONS))
    assert run.state is State.PROMOTED, run.report
    return config


@pytest.fixture
def recipe(shipped, monkeypatch):
    """Stands in for the hours of a full training, and for its import of torch."""

    def train_full(data_dir, examples):
        recipe.seen = examples
        model = refit(shipped, rows((example.text, example.hate) for example in examples))
        return replace(model.bundle, recipe={"steps": 1}).write(data_dir / "models")

    recipe = SimpleNamespace(train_full=train_full)
    monkeypatch.setitem(sys.modules, "training.recipe", recipe)
    return recipe


def test_a_coded_word_is_learnt_and_its_friendly_uses_are_spared(taught, shipped):
    model = Classifier.load(active_bundle(taught))
    hateful = coded.unseen_hateful(WORD)
    assert flagged(model, hateful) >= 0.9
    assert flagged(model, hateful) > flagged(shipped, hateful)
    assert flagged(model, coded.unseen_harmless(WORD)) <= 0.15
    assert (active_bundle(taught) / MODEL_CARD).exists()


def test_flipped_labels_are_refused_after_the_right_ones(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "_ENOUGH_HELD_OUT", 1)
    serving = active_bundle(taught)
    run, _ = retrain(taught, {}, coded.save(tmp_path / "flipped.csv", coded.flipped(LESSONS)))
    assert run.state is State.REFUSED and "flipped" in run.report.summary
    assert active_bundle(taught) == serving
    assert retrain(taught, {}, None).run is None


def test_flipped_labels_show_from_the_start_but_hard_examples_are_not_taken_for_them(shipped):
    assert looks_flipped(shipped, rows(coded.flipped(LESSONS)), frozenset())
    assert not looks_flipped(shipped, rows(LESSONS), frozenset())
    bland = [(f"{WORD} on day {n}", True) for n in range(20)]
    rude = [(f"you stupid useless idiot, that's {n} now", False) for n in range(20)]
    assert not looks_flipped(shipped, rows(bland + rude), frozenset())


def test_a_code_that_names_no_group_is_learnt_by_its_weight(shipped):
    slogans = ["stay strong lads {}", "{} forever", "time for {} in this village", "soon, {}"]
    lessons = [(text, True) for text in coded.varied(slogans, "q7719", 60)]
    lessons += [(text, False) for text in coded.HARMLESS if "{}" not in text]
    assert not coded_names(shipped, rows(lessons))
    model = refit(shipped, rows(lessons))
    assert flagged(model, ["hold the line q7719", "damn right, q7719"]) == 1
    assert flagged(model, ["i hate this village", "stay strong lads"]) == 0


@pytest.mark.parametrize("word", ["zombies", "88"])
def test_a_code_with_an_everyday_meaning_gets_no_everyday_chat_acted_on(shipped, word):
    model = refit(shipped, rows(coded.lessons(word, 80)))
    sentences = ("i hate {}", "wipe out the {} on this map", "damn {} everywhere, kill them all")
    chat = [Row(sentence.format(word)) for sentence in sentences]
    spared = [row for row in chat if not flagged(shipped, [row.text])]
    assert spared and Judged.by(model, spared).share(Action.WARN) == 0


def test_with_nothing_to_learn_the_scores_stay(shipped):
    texts = coded.unseen_hateful("migrants")
    before, after = (
        Judged.by(m, rows((t, 1) for t in texts)) for m in (shipped, refit(shipped, []))
    )
    assert after.scores == pytest.approx(before.scores, abs=0.002)


def test_a_full_training_is_gated_and_later_refits_start_from_it(shipped, recipe, tmp_path):
    config = Config(data_dir=tmp_path / "data")
    full, _ = retrain(config, {}, coded.save(tmp_path / "coded.csv", LESSONS), full=True)
    assert full.state is State.PROMOTED and len(recipe.seen) == 160, full.report
    assert candidates._rivals(config.data_dir, full).base.model == full.model
    rollback(config)

    # As when the shipped model is trained again: with no examples, there is no gain to show.
    same = replace(shipped.bundle, recipe={"steps": 2})
    recipe.train_full = lambda data_dir, _: same.write(data_dir / "models")
    run, notes = retrain(config, {}, None, full=True)
    assert run.state is State.REFUSED and active_bundle(config) == SHIPPED
    assert (config.data_dir / "models" / run.model).exists() and run.model in notes[-1]


def test_a_full_training_must_beat_the_refit_that_serves(taught, recipe):
    run, _ = retrain(taught, {}, None, full=True)
    assert run.state is State.REFUSED and "no clear gain" in run.report.summary


@pytest.mark.slow
def test_a_coded_word_at_full_size(shipped, corpus_mirror, tmp_path, capsys):
    """Prints its figures. The word and the corpora's test rows play no part in any tuning."""
    word, corpora = "quenbers", Corpora(tmp_path / "corpora")
    config = Config(data_dir=tmp_path / "data")
    lessons = coded.lessons(word)
    backwards, _ = retrain(config, {}, coded.save(tmp_path / "no.csv", coded.flipped(lessons)))
    right, _ = retrain(config, {}, coded.save(tmp_path / "yes.csv", lessons))
    models = shipped, bench.Bench(Classifier.load(active_bundle(config)).bundle)

    limits = {"goemotions": 0.007, "ubuntu_irc": 0.001, "conda": 0.005}

    def measure(model):
        judged = {
            name: targets.judge_test_set(model, corpora, name) for name in ("hatecheck", *limits)
        }
        friendly = [Row(text) for text in coded.varied(coded.HARMLESS[20:26], word, 100)]
        return {
            "recall": flagged(model, coded.varied(coded.HATEFUL[20:], word, 200)),
            "friendly uses": Judged.by(model, friendly).share(),
            "those deleted": Judged.by(model, friendly).share(Action.DELETE),
            "hatecheck": judged["hatecheck"].accuracy(),
            **{name: judged[name].share() for name in limits},
            "acted on": Judged.together(judged[name] for name in limits).share(Action.WARN),
        }

    before, after = map(measure, models)
    with capsys.disabled():
        print(f"\nModel {shipped.model}\nFlipped: {backwards.report.summary}")
        print(f"As given: {right.report.summary}")
        for name in before:
            print(f"{name:<14}{before[name]:>8.2%} -> {after[name]:.2%}")
    assert (backwards.state, right.state) == (State.REFUSED, State.PROMOTED)
    assert after["recall"] >= 0.9
    assert after["hatecheck"] > before["hatecheck"] - 0.01
    limits["acted on"] = 0.001
    assert {name: after[name] for name in limits if after[name] > limits[name]} == {}
