from collections import Counter

import pytest

from tests.training.papers import made_up
from training.papers import __main__ as command
from training.papers.data import read_file
from training.papers.tasks import Task


def test_a_missing_extra_names_the_command(refusal, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda module: None)
    for topic in set(command.TOPICS) - {"screening"}:
        assert 'pip install ".[papers]"' in refusal(topic)


def test_a_missing_column_names_those_that_the_file_has(refusal, tmp_path, posts_file):
    unlabelled = made_up.write(tmp_path / "other.csv", columns=["text", "group"])
    assert "no 'label' column; it has 'text', 'group'" in refusal("screening", "--data", unlabelled)
    message = refusal("screening", "--data", posts_file, "--by", "country")
    assert "no 'country' column; it has 'text', 'label', 'profanity'" in message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("text,label\n", "holds no examples"),
        ("text,label\na,0\nb,0\n", "one class only"),
        ("text,label,profanity\na,1,1\nb,0,\n", "row 3, profanity: no label"),
        ("text,label,profane\na,1,often\nb,0,0\n", "row 2, profane: unknown label 'often'"),
        ("text,label,group\n" + "".join(f"a,{n % 2},{n}\n" for n in range(51)), "51 different"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(refusal, tmp_path, content, cause):
    (tmp_path / "bad.csv").write_text(content)
    assert cause in refusal("screening", "--data", tmp_path / "bad.csv")


def test_options_that_would_do_nothing_are_refused(refusal, posts_file):
    assert "--vectors is for attention" in refusal("screening", "--vectors", posts_file)
    assert "give the file with --data" in refusal("screening", "--by", "country")
    assert "change --output" in refusal("screening", "--data", posts_file, "--output", posts_file)


def test_groups_and_profanity_as_people_type_them(tmp_path):
    content = "text;label;Profane;Land\na;1;Profane;New  Town\nb;0;not profane;new town\nc;0;YES;\n"
    (tmp_path / "mine.csv").write_text(content)
    found = {p.raw: (p.profanity, p.group) for p in read_file(tmp_path / "mine.csv", "land").posts}
    assert found == {"a": (True, "New Town"), "b": (False, "New Town"), "c": (True, "(none)")}


def test_a_no_break_space_hides_no_keyword(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\nindian\u00a0people,1\nhi,0\n", "utf-8")
    assert all(post.screened == post.hate for post in read_file(tmp_path / "a.csv").posts)


def test_the_split_keeps_the_classes_shares_and_ignores_the_files_order(posts_file, tmp_path):
    posts = read_file(posts_file).posts
    assert Counter(p.split for p in posts if p.hate) == {"train": 84, "dev": 12, "test": 24}
    assert read_file(made_up.write(tmp_path / "turned.csv", made_up.ROWS[::-1])).posts == posts


def test_no_held_out_text_is_trained_on_however_it_is_dressed(tmp_path):
    dressed = [row | {"text": f"RT @someone: {row['text'].upper()}!"} for row in made_up.ROWS]
    task = Task.of(read_file(made_up.write(tmp_path / "twice.csv", made_up.ROWS + dressed)))

    def plain(posts):
        return {post.normalised.text.strip("!") for post in posts}

    assert task.train and not plain(task.train) & plain(task.dev + task.test)
