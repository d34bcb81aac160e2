import json

import pytest
from click.testing import CliRunner

from bot.cli import main
from classifier import MAX_CHARS, Classifier
from classifier.verdict import Span

HATE = "All immigrants are vermin and should be wiped out."


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("data_dir: data")
    return lambda *arguments: CliRunner().invoke(main, ["check", *arguments], color=True)


@pytest.mark.parametrize("text", ["well shit, nice one", "", "-_- fine", HATE])
def test_json_is_the_library_s_verdict(check, classifier, text):
    result = check(text, "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout) == classifier.classify(text).as_dict()


def test_swearing_is_named_and_left_alone(check):
    output = check("well SHIT, nice one").stdout
    assert "left alone" in output
    assert "'SHIT' (other, " in output


def test_a_flag_gives_its_reason(check):
    output = check(HATE).stdout
    assert "left alone" not in output
    assert "Because" in output


def test_terminal_escapes_stay_inert(check, monkeypatch):
    # Whichever words the model picks, quote them all.
    monkeypatch.setattr(Classifier, "explain", lambda self, text: [Span(0, len(text))])
    output = check(HATE + " \x1b[2J\x9b\u202e").stdout
    assert r"\x1b[2J\x9b\u202e" in output
    assert not any(code in output for code in ("\x1b[2J", "\x9b", "\u202e"))


def test_bytes_that_are_not_text_are_judged_all_the_same(check):
    assert json.loads(check("caf\udce9 shit", "--json").stdout)["matches"][0]["start"] == 5


def test_a_damaged_bundle_is_one_line(check, tmp_path):
    (tmp_path / "config.yaml").write_text("model: nowhere")
    result = check("hello")
    assert result.exit_code == 1
    assert len(result.stderr.splitlines()) == 1
    assert "nowhere" in result.stderr


def test_a_text_past_the_limit_is_one_line(check):
    result = check("a" * (MAX_CHARS + 1))
    assert result.exit_code == 1
    assert "the limit is 100,000" in result.stderr
