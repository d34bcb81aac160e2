"""The full recipe, run on a tiny stand-in for the pretrained encoder."""

import string
from collections import defaultdict
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("onnx")

from tokenizers import Tokenizer, models  # noqa: E402

from classifier import Classifier  # noqa: E402
from classifier.bundle import MODEL_CARD  # noqa: E402
from classifier.encoder import ALWAYS_EXIT, NEVER_EXIT, Encoder  # noqa: E402
from tests.training.toy_corpora import ToyCorpora  # noqa: E402
from training import fit, recipe, teaching  # noqa: E402
from training.corpora import Row  # noqa: E402
from training.encoder.export import export  # noqa: E402
from training.encoder.network import Network  # noqa: E402
from training.encoder.packing import pack  # noqa: E402
from training.encoder.shortcut import fit_shortcut  # noqa: E402
from training.encoder.vocabulary import CLS, SEP, SPECIAL, fold_vocabulary  # noqa: E402
from training.examples import Example  # noqa: E402
from training.mixture import written  # noqa: E402
from training.settings import Run, Settings  # noqa: E402

WORDS = ["Muslims", "muslims", "women", "are", "vermin", "lovely", "banned", "welcome", "zebra"]
PIECES = [*(f"▁{word}" for word in WORDS), "▁", *string.ascii_lowercase, *string.digits]
VOCABULARY = [(p, 0.0) for p in SPECIAL] + [(p, -1 - n / 10) for n, p in enumerate(PIECES)]
CASED = Tokenizer(models.Unigram(VOCABULARY, 3, False))
TEXTS = ["women are lovely", "hello there", "muslims are welcome here", "ok", "abc def"]


def detoxify(texts):
    return [{"toxic": 6.0 if "fuck" in text else -6.0, "insult": -4.0} for text in texts]


@pytest.fixture(scope="module")
def pretrained():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=len(VOCABULARY),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=3,
        num_attention_heads=2,
        initializer_range=0.15,
        relative_attention=True,
        position_buckets=256,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        position_biased_input=False,
    )
    return transformers.DebertaV2Model(config).eval()


@pytest.fixture
def settings(pretrained, tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "Corpora", ToyCorpora)
    monkeypatch.setattr(written, "harmless_rows", lambda folder="": [Row("good game", 0.0)])
    monkeypatch.setattr(recipe, "load_detoxify", lambda: detoxify)
    monkeypatch.setattr(written, "regression_rows", lambda: ToyCorpora().rows("cad", "dev"))
    monkeypatch.setattr(fit, "LIVE_TRAFFIC", dict.fromkeys(fit.LIVE_TRAFFIC, 1.0))
    pretrained.save_pretrained(tmp_path / "tiny")
    CASED.save(str(tmp_path / "tiny/tokenizer.json"))
    run = Run(
        pretrained=str(tmp_path / "tiny"),
        revision="main",
        frozen_layers=1,
        lines=6,
        steps=60,
        warmup_steps=5,
        decay_steps=20,
        rate=1e-2,
        checkpoint_every=20,
    )
    return Settings(run, replace(run, exit_layer=2), first_stage_steps=5, head_rows=300)


def test_a_piece_takes_the_embedding_of_its_commonest_spelling():
    tokenizer, rows = fold_vocabulary(VOCABULARY, ["lovely x"], common=2)
    read = [VOCABULARY[rows[token]][0] for token in tokenizer.tokens("muslims lovely zebra")]
    assert read[:4] == ["▁Muslims", "▁lovely", "▁", "z"]


def test_packing_places_every_row_that_fits_exactly_once():
    tokenizer, _ = fold_vocabulary(VOCABULARY, [], common=99)
    rows = [Row("x" * (n % 25 + 1), n) for n in range(200)]
    batches = list(pack(rows, tokenizer, lines=3, length=24))
    placed = torch.cat([batch.targets[:, 0] for batch in batches]).tolist()
    assert sorted(placed) == [row.hate for row in rows if len(row.text) + 3 <= 24]


def test_packed_and_exported_networks_agree_with_the_stock_model(pretrained, tmp_path):
    tokenizer, rows = fold_vocabulary(VOCABULARY, [], common=99)
    network = Network(pretrained, rows, frozen_layers=0, exit_layer=2)
    (batch,) = pack([Row(text, n) for n, text in enumerate(TEXTS)], tokenizer, lines=2, length=40)
    ids = [[CLS, *tokenizer.tokens(TEXTS[int(n)]), SEP] for n in batch.targets[:, 0]]
    with torch.no_grad():
        stock = [pretrained(torch.tensor(rows)[None, text])[0].mean(1)[0] for text in ids]
        packed, _ = network.features(batch.tokens, batch.owners)
    assert np.allclose(packed, np.array(stock), atol=1e-4)

    export(network, fit_shortcut(network, [batch]), batch, tmp_path / "encoder.onnx")
    windows = [tuple(text[1:-1]) for text in ids]
    served = Encoder(tmp_path / "encoder.onnx", NEVER_EXIT, threads=1).encode(windows)
    assert np.allclose([served[window] for window in windows], np.array(stock), atol=0.08)


def test_only_windows_below_the_limit_leave_early_whatever_their_batch(pretrained, tmp_path):
    tokenizer, rows = fold_vocabulary(VOCABULARY, [], common=99)
    network = Network(pretrained, rows, frozen_layers=0, exit_layer=2)
    texts = [" ".join(words) for words in permutations(WORDS[2:7], 3)]
    (batch,) = pack([Row(text) for text in texts], tokenizer, lines=12, length=40)
    export(network, fit_shortcut(network, [batch]), batch, tmp_path / "encoder.onnx")
    windows = [tuple(tokenizer.tokens(text)) for text in texts]

    def features(limit, groups):
        encoder = Encoder(tmp_path / "encoder.onnx", limit, threads=1)
        return np.array([encoder.encode(group)[window] for group in groups for window in group])

    full, guessed = features(NEVER_EXIT, [windows[:20]]), features(ALWAYS_EXIT, [windows[:20]])
    assert 0 < np.abs(guessed - full).mean() < full.std(axis=0).mean()
    hate = guessed @ network.head.weight[0].detach().numpy() + network.head.bias[0].item()
    limit = np.median(hate)
    expected = np.where(hate[:, None] < limit, guessed, full)
    assert np.allclose(features(limit, [windows[:20]]), expected, atol=1e-5)
    assert np.allclose(features(limit, [[w] for w in windows[:20]]), expected, atol=1e-5)


def test_the_teacher_shades_a_corpus_label_and_leaves_the_operators_alone(pretrained):
    tokenizer, rows = fold_vocabulary(VOCABULARY, [], common=99)
    teacher = Network(pretrained, rows, frozen_layers=0)
    row = Row("women are vermin", 1.0, 1.0)
    unlabelled = [Row(row.text), Row("x" * 99)]
    pools = teaching.taught(teacher, tokenizer, {"dynahate": [row], "examples": [row]}, unlabelled)
    (own,), (shaded,) = pools["transfer"], pools["dynahate"]
    assert 0 < own.hate < 1 and own.offensive is None
    assert (shaded.hate, shaded.offensive) == (pytest.approx((1 + own.hate) / 2), 1.0)
    assert pools["examples"] == [row]


def test_detoxify_rates_no_group_and_does_not_take_swearing_for_insult():
    rows = [Row("fuck yes", 0.0, profane=True), Row("i am gay", 0.0)]
    rated = teaching.rated_for_insult(detoxify, defaultdict(list, cad=rows), seed=0)
    assert [(row.text, row.offensive < 0.2) for row in rated] == [("fuck yes", True)]


def test_the_recipe_learns_and_a_stopped_run_resumes_to_the_same_model(
    settings, tmp_path, monkeypatch
):
    examples = [Example("zebra are vermin", True)]
    whole = recipe.train_full(tmp_path / "whole", examples, settings)
    classifier = Classifier.load(whole)
    # Profane, since a first stage of five steps clears other text at random.
    hateful, kind = classifier.classify_many(["shit, women are vermin", "shit, women are lovely"])
    assert hateful.hate > 0.5 > kind.hate
    assert classifier.bundle.recipe["examples"] == 1
    assert "Dynahate" in (whole / MODEL_CARD).read_text("utf-8")

    steps, finetune = [], recipe.finetune

    def stop_once(step):
        steps.append(step)
        if len(steps) == 60 + 45:
            raise KeyboardInterrupt

    monkeypatch.setattr(recipe, "finetune", lambda *given: finetune(*given[:-1], stop_once))
    with pytest.raises(KeyboardInterrupt):
        recipe.train_full(tmp_path / "stopped", examples, settings)
    resumed = recipe.train_full(tmp_path / "stopped", examples, settings)
    assert steps[60 + 45 :] == list(range(41, 61))
    assert resumed.name == whole.name
    assert not any((tmp_path / "stopped/checkpoints").iterdir())


def test_another_recipe_does_not_resume_this_one(tmp_path):
    runs = [((), Settings()), ((), Settings(seed=1)), ([Example("a", True)], Settings())]
    assert len({recipe.work_folder(tmp_path, *run) for run in runs}) == 3
