"""What a run remembers, skips and refuses. The model is stood in for: see test_learning.py."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bot.config import load_config
from bot.models import active_bundle, add_example, rollback
from bot.models.history import changing_history, shipped_model
from classifier.bundle import SHIPPED
from tests.bot.models.promoting import PASSED, write_bundle
from tests.training.refit.coded import save
from training.refit import candidates, gate, gather
from training.retrain import main

PAIRS = [("go away", True), ("café", False)]


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("data_dir: data")
    return load_config()


@pytest.fixture
def fits(config, monkeypatch):
    """Records each pool. The gate fails the check named by `fits.failing`."""
    fits = SimpleNamespace(pools=[], failing=None)

    def candidate(data_dir, pool, serving):
        fits.pools.append({(example.text, example.hate) for example in pool.values()})
        report = PASSED.model_copy(deep=True)
        report.checks[0].name, report.checks[0].passed = fits.failing or "", not fits.failing
        model = None if fits.failing else write_bundle(config)
        return candidates.Candidate(model, shipped_model(), frozenset(pool), report)

    monkeypatch.setattr(candidates, "refit_candidate", candidate)
    return fits


@pytest.fixture
def retrain(fits, tmp_path):
    def retrain(pairs=None, *, exit_code=0):
        given = ["--examples", str(save(tmp_path / "mine.csv", pairs))] if pairs else []
        result = CliRunner().invoke(main, given, catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.output

    return retrain


def test_with_nothing_new_it_says_so(retrain, fits):
    assert "Nothing new to learn from: there are no examples" in retrain()
    retrain(PAIRS)
    assert "Nothing new" in retrain() and "Nothing new" in retrain(
        [("cafe\u0301", False), PAIRS[0]]
    )
    assert len(fits.pools) == 1


def test_examples_given_once_are_learnt_by_later_runs(retrain, fits, config):
    retrain(PAIRS)
    retrain([("clear off", True), ("tea", False)])
    add_example(config.data_dir, "hello", False)
    retrain()
    assert fits.pools[-1] == {*PAIRS, ("clear off", True), ("tea", False), ("hello", False)}


def test_a_text_counts_once_with_its_latest_label(retrain, fits, config):
    older = save(config.data_dir / "examples/z.csv", [("Go  AWAY", False), ("x", True)])
    os.utime(older, (0, 0))
    retrain(PAIRS)
    assert fits.pools == [{*PAIRS, ("x", True)}]
    assert "Nothing new" in retrain()


def test_a_rolled_back_model_does_not_come_back_until_it_is_asked_for(retrain, fits, config):
    retrain(PAIRS)
    rollback(config)
    assert "rollback set the examples aside" in retrain()
    assert active_bundle(config) == SHIPPED
    add_example(config.data_dir, "hello", False)
    retrain()
    assert fits.pools[-1] == {("hello", False)}
    retrain(PAIRS)
    assert fits.pools[-1] == {*PAIRS, ("hello", False)}
    assert "Nothing new" in retrain()


def test_after_an_upgrade_the_examples_are_learnt_again(retrain, fits, config):
    retrain(PAIRS)
    with changing_history(config.data_dir) as history:
        history.runs[0].shipped = "0123456789ab"
    retrain()
    assert fits.pools == [set(PAIRS)] * 2 and active_bundle(config) != SHIPPED


def test_a_file_that_does_harm_is_not_kept(retrain, fits, config):
    fits.failing = "False alarms"
    assert "not kept" in retrain(PAIRS)
    assert "no examples" in retrain() and active_bundle(config) == SHIPPED


def test_a_file_that_only_gains_too_little_is_kept_but_not_tried_daily(retrain, fits, config):
    fits.failing = gate.GAIN
    retrain(PAIRS)
    assert "was refused" in retrain()
    add_example(config.data_dir, "hello", False)
    retrain()
    assert fits.pools == [set(PAIRS), {*PAIRS, ("hello", False)}]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", "text,label\na,1\nb,maybe\n", "a.csv, row 3: unknown label 'maybe'"),
        ("a.csv", "text,label\na,1\nb,yes\n", "a.csv has one class only: rows 2 to 3"),
        ("a.csv", "text,label\n" + "a,1\nb,0\n" * 6, "over 10 examples"),
        ("a.xlsx", "PK", "a.xlsx. Save it as CSV"),
    ],
)
def test_a_bad_file_in_the_folder_is_named(retrain, config, monkeypatch, name, content, said):
    monkeypatch.setattr(gather, "MAX_EXAMPLES", 10)
    (config.data_dir / "examples").mkdir(parents=True)
    (config.data_dir / "examples" / name).write_text(content)
    assert said in retrain(exit_code=1)
    assert active_bundle(config) == SHIPPED


def test_a_given_file_needs_both_classes_whatever_the_folder_holds(retrain, fits):
    retrain(PAIRS)
    assert "row 2 is labelled hate" in retrain([("clear off", True)], exit_code=1)
    assert len(fits.pools) == 1


def test_a_given_file_with_no_rows_is_a_fault(config, tmp_path):
    result = CliRunner().invoke(main, ["--examples", str(save(tmp_path / "mine.csv", []))])
    assert result.exit_code == 1 and "holds no examples" in result.output


def test_what_editors_leave_in_the_folder_is_ignored(retrain, fits, config):
    folder = save(config.data_dir / "examples/a.csv", PAIRS).parent
    for name in (".DS_Store", "~$a.csv", "a.csv~"):
        (folder / name).write_bytes(b"\0")
    retrain()
    assert fits.pools == [set(PAIRS)]


def test_runs_never_overlap_and_a_killed_one_leaves_nothing(retrain, config):
    retrain(PAIRS)
    serving = active_bundle(config)
    code = (
        "import sys, pathlib, filelock\n"
        "with filelock.FileLock('data/models/retraining.lock'):\n"
        "    pathlib.Path('data/models/.writing-1').mkdir(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as other:
        other.stdout.readline()
        write_bundle(config)
        assert "Another retraining is running" in retrain(exit_code=1)
        other.kill()
    assert "Nothing new" in retrain()
    assert [path for path in serving.parent.iterdir() if path.is_dir()] == [serving]
