import csv
import io
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.tables import csv_writer, write_table

ROW = {"text": 'é, "so"\nthere', "hate": -0.5, "profane": True, "matches": [{"a": 1}], "x": None}


def save(path, *rows, columns=None):
    with write_table(path, columns) as write:
        for row in rows:
            write(row)


def cells(text, delimiter=","):
    stream = io.StringIO(newline="")
    csv_writer(stream)({"id": 1, "text": text})
    stream.seek(0)
    return [cell for row in list(csv.reader(stream, delimiter=delimiter))[1:] for cell in row]


def test_json_lines_keep_values_exactly_and_in_ascii(tmp_path):
    rows = [ROW, {"text": "=1+1 \x1b[2J \x9b \u2028"}]
    save(tmp_path / "out.jsonl", *rows)
    lines = (tmp_path / "out.jsonl").read_text("ascii").splitlines()
    assert list(map(json.loads, lines)) == rows
    assert all(line.isprintable() for line in lines)


def test_csv_is_the_same_in_a_file_and_a_stream(tmp_path):
    save(tmp_path / "out.CSV", ROW)
    stream = io.StringIO(newline="")
    csv_writer(stream)(ROW)
    assert (tmp_path / "out.CSV").read_bytes() == stream.getvalue().encode()
    assert stream.getvalue() == (
        '\ufefftext,hate,profane,matches,x\r\n"é, ""so""\nthere",-0.5,true,"[{""a"": 1}]",\r\n'
    )


def test_csv_with_no_rows_has_its_header(tmp_path):
    save(tmp_path / "out.csv", columns=["id", "text"])
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "id,text\n"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "＝1", "\tx", "\rx"])
def test_a_formula_gains_an_apostrophe(text):
    assert cells(text)[1] == "'" + text


@pytest.mark.parametrize("text", ["1+1=2", "well, -ish", "a; b\nc", "'tis"])
def test_other_text_is_untouched(text):
    assert cells(text)[1] == text


@given(st.text('a=+-@,;"\t\r\n '), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whatever_delimiter_the_spreadsheet_expects(text, delimiter):
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells(text, delimiter))


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_table(path) as write:
        write(ROW)
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_is_named_and_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(UserError, match="No space left"):
        save(path, ROW)
    assert path.read_text() == "old"


def test_a_value_with_no_column_is_never_dropped(tmp_path):
    with pytest.raises(ValueError, match="extra"):
        save(tmp_path / "out.csv", {"id": 1}, {"id": 2, "extra": 3})


@pytest.mark.parametrize(
    ("name", "says"),
    [("out.xlsx", "End it in"), ("absent/out.csv", "folder exists"), ("dir.csv", "is a folder")],
)
def test_a_bad_destination_is_refused_before_any_work(tmp_path, name, says):
    (tmp_path / "dir.csv").mkdir()
    with pytest.raises(UserError, match=says), write_table(tmp_path / name):
        pytest.fail("the body ran")


@pytest.mark.skipif(os.name == "nt", reason="needs links and POSIX modes")
def test_a_new_file_is_private_and_an_old_one_keeps_its_mode_and_links(tmp_path):
    path, link = tmp_path / "out.jsonl", tmp_path / "link.jsonl"
    save(path)
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o640)
    link.symlink_to(path)
    save(link, {"id": 1})
    assert path.read_text() == '{"id": 1}\n'
    assert path.stat().st_mode & 0o777 == 0o640
