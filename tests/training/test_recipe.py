"""The full recipe, run on a tiny stand-in for the pretrained encoder."""

import string
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("onnx")

from tokenizers import Tokenizer, models  # noqa: E402

from classifier import Classifier  # noqa: E402
from classifier.bundle import MODEL_CARD  # noqa: E402
from classifier.encoder import Encoder  # noqa: E402
from tests.training.toy_corpora import ToyCorpora  # noqa: E402
from training import fit, recipe  # noqa: E402
from training.corpora import Row  # noqa: E402
from training.encoder.export import export  # noqa: E402
from training.encoder.network import Network  # noqa: E402
from training.encoder.packing import pack  # noqa: E402
from training.encoder.vocabulary import CLS, SEP, SPECIAL, fold_vocabulary  # noqa: E402
from training.examples import Example  # noqa: E402
from training.mixture import written  # noqa: E402
from training.settings import Settings  # noqa: E402

WORDS = ["Muslims", "muslims", "women", "are", "vermin", "lovely", "banned", "welcome", "zebra"]
PIECES = [*(f"▁{word}" for word in WORDS), "▁", *string.ascii_lowercase, *string.digits]
VOCABULARY = [(p, 0.0) for p in SPECIAL] + [(p, -1 - n / 10) for n, p in enumerate(PIECES)]
CASED = Tokenizer(models.Unigram(VOCABULARY, 3, False))
TEXTS = ["women are lovely", "hello there", "muslims are welcome here", "ok", "abc def"]


@pytest.fixture(scope="module")
def pretrained():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=len(VOCABULARY),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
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
    monkeypatch.setattr(written, "harmless_rows", lambda: [Row("good game", 0.0)])
    monkeypatch.setattr(written, "regression_rows", lambda: ToyCorpora().rows("cad", "dev"))
    monkeypatch.setattr(fit, "LIVE_TRAFFIC", dict.fromkeys(fit.LIVE_TRAFFIC, 1.0))
    pretrained.save_pretrained(tmp_path / "tiny")
    CASED.save(str(tmp_path / "tiny/tokenizer.json"))
    return Settings(
        pretrained=str(tmp_path / "tiny"),
        frozen_layers=1,
        lines=6,
        steps=60,
        warmup_steps=5,
        decay_steps=20,
        rate=1e-2,
        checkpoint_every=20,
        first_stage_steps=5,
        head_rows=300,
    )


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
    network = Network(pretrained, rows, frozen_layers=0)
    (batch,) = pack([Row(text, n) for n, text in enumerate(TEXTS)], tokenizer, lines=2, length=40)
    ids = [[CLS, *tokenizer.tokens(TEXTS[int(n)]), SEP] for n in batch.targets[:, 0]]
    with torch.no_grad():
        stock = [pretrained(torch.tensor(rows)[None, text])[0].mean(1)[0] for text in ids]
        packed = network.features(batch.tokens, batch.owners)
    assert np.allclose(packed, np.array(stock), atol=1e-4)

    export(network, 40, (batch.tokens, batch.owners), tmp_path / "encoder.onnx")
    windows = [tuple(text[1:-1]) for text in ids]
    served = Encoder(tmp_path / "encoder.onnx", threads=1).encode(windows)
    assert np.allclose([served[window] for window in windows], np.array(stock), atol=0.08)


def test_the_recipe_learns_and_a_stopped_run_resumes_to_the_same_model(
    settings, tmp_path, monkeypatch
):
    examples = [Example("zebra are vermin", True)]
    whole = recipe.train_full(tmp_path / "whole", examples, settings)
    classifier = Classifier.load(whole)
    hateful, kind = classifier.classify_many(["women are vermin", "women are lovely"])
    assert hateful.hate > 0.5 > kind.hate
    assert classifier.bundle.recipe["examples"] == 1
    assert "Dynahate" in (whole / MODEL_CARD).read_text("utf-8")

    steps, finetune = [], recipe.finetune

    def stop_once(step):
        steps.append(step)
        if len(steps) == 45:
            raise KeyboardInterrupt

    monkeypatch.setattr(recipe, "finetune", lambda *given: finetune(*given[:-1], stop_once))
    with pytest.raises(KeyboardInterrupt):
        recipe.train_full(tmp_path / "stopped", examples, settings)
    resumed = recipe.train_full(tmp_path / "stopped", examples, settings)
    assert steps[45:] == list(range(41, 61))
    assert resumed.name == whole.name
    assert not any((tmp_path / "stopped/checkpoints").iterdir())


def test_another_recipe_does_not_resume_this_one(tmp_path):
    runs = [((), Settings()), ((), replace(Settings(), rate=1)), ([Example("a", True)], Settings())]
    assert len({recipe.work_folder(tmp_path, *run) for run in runs}) == 3
