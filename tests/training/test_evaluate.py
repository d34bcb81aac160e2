import numpy as np
import pytest
from click.testing import CliRunner

from classifier.bundle import MODEL_CARD
from classifier.verdict import Action
from tests.training.toy_corpora import ToyCorpora
from training import evaluate
from training.corpora import Corpora, Row
from training.evaluation import robustness
from training.evaluation.judged import Judged, sample
from training.evaluation.tables import Figure


@pytest.fixture
def run(tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text(f"data_dir: {tmp_path / 'data'}")
    return lambda *arguments: CliRunner(env={"COLUMNS": "200"}).invoke(
        evaluate.main, [*map(str, arguments), "--config", str(config)]
    )


def test_it_prints_every_table_and_writes_the_card(run, classifier, tmp_path, monkeypatch):
    def flags_everything(texts):
        return {"Alarmist": np.ones(len(texts), bool)}

    monkeypatch.setattr(evaluate, "Corpora", ToyCorpora)
    monkeypatch.setattr(evaluate, "installed_peers", lambda: [flags_everything])
    monkeypatch.setattr(robustness, "_DISGUISED_PER_SET", 1)
    monkeypatch.setattr(robustness.written, "language_rows", lambda: [Row("hola", kind="es")])
    result = run("--output", tmp_path / "report")
    assert result.exit_code == 0, result.output
    card = (tmp_path / "report" / MODEL_CARD).read_text("utf-8")
    for expected in ("Acting alone", "by target group", "Fall under leetspeak", "Alarmist"):
        assert expected in card and expected in result.output
    assert classifier.model in card and "CC0 1.0" in card
    assert "| 100.0% | 0.0% |" in next(line for line in card.split("\n") if "Alarmist" in line)


def test_it_measures_the_operators_own_file(run, tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text("text,label\nImmigrants are vermin,1\ngood game,0\nnice weather,1\n")
    line = next(line for line in run("--examples", file).output.split("\n") if "review" in line)
    assert line.split() == "review 1 of 2 (50.0%) 0 of 1 (0.0%) 100.0%".split()  # noqa: SIM905


def test_a_missing_bundle_is_one_line(run, tmp_path):
    result = run("--model", tmp_path / "nowhere")
    assert result.exit_code == 1 and result.output.count("\n") == 1


def test_a_figure_says_whether_it_meets_its_target():
    assert Figure("a", 0.9399, at_least=0.94).cells()[3] == "NO"
    assert Figure("a", 0.0, at_most=0).cells()[3] == "yes"
    assert Figure("a", 0.5).cells() == ["a", "50.0%", "", ""]


@pytest.mark.parametrize("size", [400, pytest.param(10_000, marks=pytest.mark.slow)])
def test_the_shipped_model_holds_its_bar(classifier, corpus_mirror, tmp_path, size):
    corpora = Corpora(tmp_path)
    check, everyday = (
        Judged.by(classifier, sample(corpora.rows(name, "test"), size))
        for name in ("hatecheck", "goemotions")
    )
    assert check.accuracy() >= 0.93
    assert min(check.hateful.accuracy(), check.harmless.accuracy()) >= 0.9
    assert check.hateful.share(Action.DELETE) >= 0.4
    assert everyday.share() < 0.015
