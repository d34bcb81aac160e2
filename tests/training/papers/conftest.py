import json
import re

import pytest
from click.testing import CliRunner

from tests.training.papers import made_up
from training.papers.__main__ import main


@pytest.fixture
def posts_file(tmp_path):
    return made_up.write(tmp_path / "posts.csv")


@pytest.fixture
def invoke(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"data_dir": str(tmp_path / "data")}))

    def invoke(*words):
        fixed = ["--config", config, "--output", tmp_path / "out"]
        return CliRunner().invoke(main, list(map(str, [*fixed, *words])), catch_exceptions=False)

    return invoke


@pytest.fixture
def run(invoke, tmp_path):
    """A topic's JSON, with what it printed under "printed"."""

    def run(topic, *words):
        result = invoke(topic, *words)
        assert result.exit_code == 0, result.output
        report = json.loads((tmp_path / "out" / f"{topic}.json").read_text("utf-8"))
        assert report["plots"]
        for plot in report["plots"]:
            assert (tmp_path / "out" / plot).read_bytes().startswith(b"\x89PNG")
        return report | {"printed": result.stdout}

    return run


@pytest.fixture
def refusal(invoke):
    def refusal(*words):
        result = invoke(*words)
        assert result.exit_code == 1
        return result.stderr.splitlines()[-1]

    return refusal


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = sorted({word for row in made_up.ROWS for word in re.findall(r"\w+", row["text"])})
    pieces = {piece: n for n, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}
    folder = tmp_path_factory.mktemp("bert")
    transformers.BertTokenizer(vocab=pieces).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces) + 1,
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        initializer_range=0.2,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder
