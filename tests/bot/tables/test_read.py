import csv
import io
import json
import os
import threading
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.tables import read, read_table
from classifier import MAX_CHARS

TEXTS = ["café, it’s £5", "NA", "null", "007", 'he said "go"; twice', "", "two\nlines"]


def rows(content, name="chat.csv", columns=("text",), **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_table(io.BytesIO(data), columns, name=name, **options))


def texts(content, name="chat.csv", **options):
    return [row.cells["text"] for row in rows(content, name, **options)]


def refusal(content, name="chat.csv", **options):
    with pytest.raises(UserError) as caught:
        rows(content, name, **options)
    assert str(caught.value).isprintable()
    return str(caught.value)


def table(values=TEXTS, header=("id", "text"), **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([header, *enumerate(values)])
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_spreadsheet_saves_read_alike(encoding, delimiter, ending):
    assert texts(table(delimiter=delimiter, lineterminator=ending).encode(encoding)) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("sep=:\n" + table(delimiter=":"), id="sep line"),
        pytest.param(table(header=("ID", " Text ")), id="header case and padding"),
        pytest.param("Chat log, March\nExported today,\n\n" + table(), id="title rows"),
        pytest.param("\n" + table().replace("\r\n", "\r\n,\r\n\r\n"), id="blank rows"),
        pytest.param(table(lineterminator=",,\n"), id="empty columns"),
        pytest.param(table(TEXTS[:2]) + "\ufeff" + table(TEXTS[2:]), id="two files joined"),
    ],
)
def test_untidy_tables_read_alike(content):
    assert texts(content) == TEXTS


def test_rows_are_numbered_as_a_spreadsheet_shows_them(caplog):
    found = rows('sep=,\nTitle\nid,text\n1,"a\nb"\n\n2,c\n')
    assert [row.number for row in found] == [3, 5]
    assert "header on row 2" in caplog.text


def test_spaces_after_commas_do_not_break_quotes():
    assert texts('id, text\n1, "a, b"\n') == ["a, b"]


def test_one_column_keeps_its_commas_and_empty_texts():
    assert texts('text\nwell, hi; you\n""\n\n"a, b"\n') == ["well, hi; you", "", "a, b"]


def test_text_lines_are_taken_as_they_are():
    lines = ["text, please", "", '"open', "a\tb\x0cc\u2028d", " NA "]
    assert texts("\r\n".join(lines) + "\r\n", "chat.txt") == lines


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_table_saved_as_txt_is_still_a_table(delimiter):
    assert texts(table(delimiter=delimiter).encode("utf-16"), "chat.txt") == TEXTS


def test_optional_columns_are_empty_when_absent():
    options = {"columns": ["word"], "optional": ["category"]}
    assert rows("Category;Word\nother;heck\n", **options)[0].cells == {
        "word": "heck",
        "category": "other",
    }
    for content, name in [("word\nheck", "a.csv"), ("heck", "a.txt"), ('{"word":"heck"}', "a")]:
        assert rows(content, name, **options)[0].cells == {"word": "heck", "category": ""}


def test_json_values_become_the_text_they_were_written_as():
    content = '{"Text": 1.50}\n\n{"id": 2, "text": null}\n{"text": true}\n{"text": "a\\ud83d"}'
    assert texts(content, "chat.jsonl") == ["1.50", "", "true", "a\ufffd"]


def test_a_stray_quote_in_tsv_is_a_character():
    values = ['"so" he said', '"open', "plain", 'shut"', '"never shut', "last"]
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(values))
    assert texts(content, "chat.tsv") == values


def test_two_stray_quotes_that_make_valid_csv_are_pointed_out(caplog):
    assert len(texts('id,text\n1,"open\n2,plain\n3,shut"\n')) == 1
    assert "lines 2 to 4" in caplog.text


def test_a_text_of_several_lines_draws_no_warning(caplog):
    assert texts('id,text\n1,"hello\nwell, bye"\n') == ["hello\nwell, bye"]
    assert not caplog.text


@pytest.mark.parametrize(
    ("content", "name", "says"),
    [
        ('id,text\n1,a\n2,"open\n3,b\n', "a.csv", "line 3: a quote is broken"),
        ('id,text\n1,"open\n2,b\n3,"c, d"\n', "a.csv", "line 2: a quote is broken"),
        ('text\n"so" he said\n', "a.csv", "line 2: a quote is broken"),
        ("id,text\n1,well, hi\n", "a.csv", "row 2 has 3 cells under 2 headings"),
        ("Log\nid;message\n1;a\n", "a.csv", "no 'text' column; it has 'id', 'message'"),
        ("text,Text\na,b\n", "a.csv", "2 'text' columns"),
        ('{"text": "a"}\n{"body": "b"}\n', "a.jsonl", "line 2 has no 'text' column; it has 'body'"),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "line 2 is not a JSON object"),
        ('[{"text": "a"}]', "a.json", "one whole object on each line"),
        ("[" * 5000, "a.jsonl", "line 1 is not a JSON object"),
        ('{"text": ["a"]}', "a.jsonl", "holds a list"),
        ("é\x1b[2J,b\n1,2\n", "a.csv", r"'é\x1b[2J'"),
        ("\n" * 40 + "text\na\n", "a.csv", "blank lines"),
        ("a\nb".encode("utf-16")[:-1], "a.txt", "cut short"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_faults_are_named_in_one_line(content, name, says):
    assert says in refusal(content, name)


def test_a_named_column_is_never_ignored():
    assert "no 'body' column" in refusal("hello\n", "a.txt", columns=["body"], needs_header=True)


def test_a_workbook_is_refused_with_the_way_to_save_it():
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    assert "CSV UTF-8" in refusal(workbook.getvalue(), "chat.xlsx")


def test_limits_are_exact():
    longest = "a" * MAX_CHARS
    assert texts(f"text\n{longest}\n") == [longest]
    assert "row 2: 'text' is over 100,000" in refusal(f"text\n{longest}a\n")
    assert "line 1 is over" in refusal("a" * (read.MAX_LINE_CHARACTERS + 1), "a.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_late_in_a_file_is_read(encoding):
    assert texts(("plain words\n" * 30_000 + "café").encode(encoding), "a.txt")[-1] == "café"


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(read, "MAX_FILE_BYTES", 100)
    assert texts("[" * 100, "a.txt") == ["[" * 100]
    assert "over 100 bytes" in refusal("a" * 101, "a.txt")


def test_paths_that_cannot_be_read(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(UserError, match="Cannot read"):
            list(read_table(path, ["text"]))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[b"a\nb\n"], daemon=True).start()
    assert [row.cells["text"] for row in read_table(pipe, ["text"])] == ["a", "b"]


def test_a_stream_is_left_open():
    stream = io.BytesIO(b"a\n")
    list(read_table(stream, ["text"]))
    assert not stream.closed


@given(st.lists(st.text('ab é😀,;|"\n\\')), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(values, delimiter):
    assert texts(table(values, delimiter=delimiter)) == values


@given(st.lists(st.text()))
def test_what_a_json_writer_wrote_comes_back(values):
    assert texts("".join(json.dumps({"text": v}) + "\n" for v in values), "a.jsonl") == values


@given(
    st.binary() | st.text('text,;\t"\n\r{}:sp= ').map(str.encode),
    st.sampled_from([b"", b"id,text\n", b"id\ttext\n", b"sep="]),
    st.sampled_from(["a.csv", "a.txt", "a.jsonl"]),
)
def test_any_bytes_give_rows_or_one_line(data, start, name):
    try:
        assert all(isinstance(text, str) for text in texts(start + data, name))
    except UserError as error:
        assert str(error).isprintable()
