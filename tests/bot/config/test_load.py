import re

import pytest

from bot.config import Config, load_config
from bot.config.template import commented_config
from bot.errors import UserError


def load(folder, text):
    (folder / "config.yaml").write_text(text, "utf-8")
    return load_config(folder / "config.yaml")


def test_the_commented_config_holds_the_defaults_commented_or_not(tmp_path):
    assert load(tmp_path, commented_config()) == Config()
    uncommented = re.sub(r"(?m)^( *)# ", r"\1", commented_config())
    assert load(tmp_path, uncommented) == Config(data_dir=tmp_path / "data")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("web:\n  prot: 1", "did you mean 'port'"),
        ("retention_days: 0", "retention_days"),
        ("web:\n\tport: 1", "line 2"),
        ("- a", "key: value"),
        ("x:\n  daily_budget_usd: 0.1\nx:\n", "twice"),
        ("data_dir: 2030-13-01", "month"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause) as caught:
        load(tmp_path, text)
    assert "\n" not in str(caught.value)


def test_a_huge_file_is_refused_unread(tmp_path):
    (tmp_path / "big.yaml").write_text("a: 1\n" * 300_000)
    with pytest.raises(UserError, match="over 1,000,000 bytes"):
        load_config(tmp_path / "big.yaml")
