import pytest

from bot.errors import UserError
from training.examples import Example, read_examples, require_both_classes

BOTH = [Example("go away", True), Example("café", False)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="examples.csv", encoding="utf-8"):
        (tmp_path / name).write_text(content, encoding)
        return read_examples(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("hate", "harmless"),
    [
        ("1", "0"),
        ("1.0", "0,00"),
        ("1E+00", "0E+00"),
        ("Yes", " no "),
        ("TRUE", "FALSE"),
        ("WAHR", "FALSCH"),
        ("hate", "nothate"),
        ("Hate speech", "not_hate"),
        ("hateful", "non-hateful"),
    ],
)
def test_labels_as_people_write_them(read, hate, harmless):
    assert read(f"Label;Text\n{hate};go away\n;\n\n{harmless};café\n", encoding="utf-16") == BOTH


def test_json_labels(read):
    content = '{"text": "go away", "label": true}\n{"text": "café", "label": 0}\n'
    assert read(content, "examples.jsonl") == BOTH


@pytest.mark.parametrize("label", ["maybe", "2", "-1", "0.5", "nan", "offensive"])
def test_an_unknown_label_is_named_with_its_row(read, label):
    with pytest.raises(UserError, match=f"row 4: unknown label '{label}'"):
        read(f"text,label\na,1\n\nb,{label}\n")


def test_a_missing_label_is_not_taken_for_harmless(read):
    with pytest.raises(UserError, match="row 2: no label"):
        read("text,label\na\n")


def test_plain_lines_are_not_examples(read):
    with pytest.raises(UserError, match="no 'text' column"):
        read("just words\n", "examples.txt")


def test_rows_with_no_text_are_skipped_aloud(read, caplog):
    assert read("text,label\ngo away,1\n ,1\ncafé,0\n") == BOTH
    assert "from row 3" in caplog.text


def test_one_class_is_refused_with_its_rows(read):
    with pytest.raises(UserError, match=r"mine\.csv .* rows 2 to 3 are all labelled hate\."):
        require_both_classes(read("text,label\na,1\nb,yes\n"), "mine.csv")
    require_both_classes(BOTH, "mine.csv")
    require_both_classes([], "mine.csv")
