import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main, scan
from bot.domain.rates import percent

TEXTS = ["well shit, nice one", "", "All immigrants are vermin.", "=1+1", "NA"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scan, "BATCH_ROWS", 2)
    Path("config.yaml").write_text("data_dir: data")
    Path("chat.txt").write_text("".join(f"{text}\n" for text in TEXTS))


def run(*arguments):
    return CliRunner().invoke(main, ["scan", *arguments])


def test_one_result_a_row_in_order_with_a_summary(classifier):
    result = run("chat.txt")
    results = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(found["row"], found["text"]) for found in results] == list(enumerate(TEXTS, 1))
    verdicts = [classifier.classify(text) for text in TEXTS]
    for found, verdict in zip(results, verdicts, strict=True):
        assert found["hate"] == pytest.approx(verdict.hate, abs=0.01)
        assert found["action"] == verdict.action
        assert found["matches"] == verdict.as_dict()["matches"]
    summary = " ".join(result.stderr.split())
    assert "Scanned 5 rows" in summary
    assert "profane 1 20.0%" in summary
    assert f"flagged {sum(verdict.action != 'none' for verdict in verdicts)} " in summary


def test_it_ends_with_the_files_rates(monkeypatch):
    assert "Too little data" in run("chat.txt").stderr
    monkeypatch.setattr(scan, "BATCH_ROWS", 200)
    Path("chat.txt").write_text("well shit, nice one\n" * 30 + "good morning\n" * 90)
    result = run("chat.txt")
    score = json.loads(result.stdout.splitlines()[0])["hate"]
    summary = " ".join(result.stderr.split())
    assert "prob(f) 25% (18% to 33%) counted" in summary
    assert f"prob(h|f) {percent(score)} (" in summary
    assert result.stderr.splitlines()[-1].startswith("Going by the model alone")


def test_rates_bring_in_no_database_or_charting():
    code = "import sys, bot.cli.scan; print({'sqlalchemy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_jsonl_file_holds_what_standard_output_would():
    assert run("chat.txt", "--output", "out.jsonl").stdout == ""
    assert Path("out.jsonl").read_text() == run("chat.txt").stdout


def test_csv_output_holds_no_formula():
    assert run("chat.txt", "--output", "out.csv").exit_code == 0
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["text"] for row in rows] == [*TEXTS[:3], "'=1+1", "NA"]
    assert json.loads(rows[0]["matches"])[0]["start"] == 5


def test_another_column():
    Path("chat.csv").write_text("ID;Message\n1;hello\n", "utf-16")
    assert json.loads(run("chat.csv", "--column", "message").stdout)["text"] == "hello"
    assert "it has 'ID', 'Message'" in run("chat.csv").stderr


def test_an_empty_file_gives_no_results():
    Path("empty.txt").touch()
    assert "Scanned 0 rows" in run("empty.txt", "--output", "out.csv").stderr
    assert len(Path("out.csv").read_text("utf-8").splitlines()) == 1


def test_progress_reaches_a_log(monkeypatch):
    monkeypatch.setattr(scan, "SECONDS_BETWEEN_LOG_LINES", 0)
    assert "4 rows, 80%" in run("chat.txt").stderr


def test_a_bad_last_row_is_refused_before_any_is_judged():
    Path("chat.csv").write_text("id,text\n" + "1,hello\n" * 9 + "2,one,too many\n")
    result = run("chat.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "row 11" in result.stderr


def test_a_warning_is_given_once(caplog):
    Path("chat.csv").write_text("Our chat\nid,text\n1,hello\n")
    assert run("chat.csv").exit_code == 0
    assert caplog.text.count("skipped the title") == 1


def test_the_input_is_never_the_output(tmp_path):
    Path("chat.csv").write_text("text\nhello\n")
    result = run("chat.csv", "--output", str(tmp_path / "chat.csv"))
    assert result.exit_code == 1
    assert "is the file being scanned" in result.stderr
    assert Path("chat.csv").read_text() == "text\nhello\n"


@pytest.mark.parametrize("name", ["absent.csv", "broken.csv", "image.png", "."])
def test_a_bad_file_is_one_line_and_leaves_earlier_results(name):
    Path("broken.csv").write_text('text\na\nb\nc\n"open\nd\n')
    Path("image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    Path("out.jsonl").write_text("earlier")
    result = run(name, "--output", "out.jsonl")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert Path("out.jsonl").read_text() == "earlier"
