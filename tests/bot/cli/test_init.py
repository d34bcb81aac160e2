import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.config import load_secrets
from bot.store.vault import KEY_FILE, KEY_VARIABLE


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    (tmp_path / "config.yaml").write_text("data_dir: .")
    return tmp_path / "config.yaml"


def init(config):
    assert CliRunner().invoke(main, ["init", "--config", str(config)]).exit_code == 0
    return load_secrets(config)


def test_init_adds_a_key_once_and_overwrites_nothing(config):
    config.with_name(".env").write_text("DISCORD_TOKEN=mine")
    key = init(config)[KEY_VARIABLE]
    assert (init(config)[KEY_VARIABLE], init(config)["DISCORD_TOKEN"]) == (key, "mine")
    assert config.read_text() == "data_dir: ."


def test_init_makes_no_key_that_would_lock_out_existing_data(config):
    config.with_name(KEY_FILE).write_text("the-key-that-is-in-use")
    assert KEY_VARIABLE not in init(config)
