import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.config import Config
from bot.errors import UserError
from bot.models import State, active_bundle, add_example, list_models, registry, rollback
from bot.models.history import read_history
from classifier.bundle import SHIPPED
from tests.bot.models.promoting import make_run, promote


@pytest.fixture
def config(tmp_path):
    return Config(data_dir=tmp_path / "data")


@pytest.fixture
def hatescreen(config, tmp_path):
    (tmp_path / "settings.yaml").write_text("data_dir: data")
    options = ["--config", str(tmp_path / "settings.yaml")]
    return lambda *words: CliRunner().invoke(main, [*words, *options])


def statuses(config):
    return [listed.status for listed in list_models(config)]


def on_disk(config):
    return {path.name for path in (config.data_dir / "models").iterdir() if path.is_dir()}


def test_rollbacks_walk_back_to_the_shipped_model(config):
    first, second = promote(config), promote(config)
    assert active_bundle(config).name == second
    rollback(config)
    assert active_bundle(config).name == first
    assert statuses(config) == ["rolled back", "serving", "shipped"]
    rollback(config)
    assert active_bundle(config) == SHIPPED and not on_disk(config)
    with pytest.raises(UserError, match="nothing to roll back"):
        rollback(config)


def test_a_rollback_sets_aside_only_what_that_model_added(config):
    promote(config, {"a"})
    promote(config, {"a", "b"})
    rollback(config)
    assert read_history(config.data_dir).set_aside == {"b"}


def test_a_second_click_does_not_roll_back_twice(config):
    first, second = promote(config), promote(config)
    rollback(config, expected=second)
    with pytest.raises(UserError, match="nothing was done"):
        rollback(config, expected=second)
    assert active_bundle(config).name == first


def test_a_run_that_a_rollback_overtook_is_not_promoted(config):
    promote(config, {"a"})
    incumbent = read_history(config.data_dir).serving()
    rollback(config)
    registry.record(config, make_run(config, {"a", "b"}), incumbent)
    assert statuses(config) == ["refused", "rolled back", "serving"]


def test_data_dir_can_move(config, tmp_path):
    model = promote(config)
    moved = Config(data_dir=config.data_dir.rename(tmp_path / "elsewhere"))
    assert active_bundle(moved) == tmp_path / "elsewhere/models" / model


def test_a_model_tuned_before_an_upgrade_does_not_hide_the_shipped_one(config):
    promote(config, shipped="0123456789ab")
    assert active_bundle(config) == SHIPPED
    assert statuses(config) == ["outdated", "serving"]
    assert registry.drop_outdated(config) and not on_disk(config)
    assert not registry.drop_outdated(config)


def test_old_bundles_and_reports_are_pruned_but_never_a_base_in_use(config, monkeypatch):
    monkeypatch.setattr(registry, "KEPT_BUNDLES", 2)
    monkeypatch.setattr(registry, "KEPT_REPORTS", 3)
    base = promote(config, full=True)
    refits = [promote(config, base=base) for _ in range(5)]
    assert on_disk(config) == {base, *refits[-2:]}
    assert statuses(config) == ["serving", "promoted", "retired", "promoted", "shipped"]


def test_a_pinned_model_serves_and_outlives_pruning(config):
    pinned = config.data_dir / "models" / promote(config)
    config = Config(data_dir=config.data_dir, model=pinned)
    for _ in range(registry.KEPT_BUNDLES + 1):
        promote(config)
    assert active_bundle(config) == pinned and pinned.exists()
    assert statuses(config).count("serving") == 1
    with pytest.raises(UserError, match=r"config\.yaml"):
        rollback(config)


def test_a_damaged_bundle_is_named_and_a_rollback_mends_it(config, hatescreen):
    model = promote(config, {"a"})
    (active_bundle(config) / "heads.npz").write_bytes(b"cut short")
    said = hatescreen("check", "hello").output
    assert model in said and "heads.npz is damaged" in said and "models rollback" in said
    assert "damaged" in hatescreen("models", "rollback").output
    history = read_history(config.data_dir)
    assert history.runs[0].state is State.DAMAGED and not history.set_aside
    assert active_bundle(config) == SHIPPED


def test_a_damaged_history_is_named(config, hatescreen):
    promote(config)
    (config.data_dir / "models/history.json").write_text('{"runs": [')
    result = hatescreen("models", "list")
    assert result.exit_code == 1 and "history.json is damaged" in result.output


def test_the_list_shows_reports_and_writes_nothing(config, hatescreen):
    assert "serving" in hatescreen("models", "list").output
    assert not config.data_dir.exists()
    model = promote(config, {"a", "b"})
    said = hatescreen("models", "list", "--reports").output
    assert said.startswith(f"{model}  serving") and "2 examples" in said and "over 2" in said


def test_added_examples_stay_text(config):
    path = add_example(config.data_dir, '=1+1\n"café"', True)
    path.write_text(path.read_text().rstrip())
    add_example(config.data_dir, "hello", False)
    assert list(map(json.loads, path.read_text().splitlines())) == [
        {"text": '=1+1\n"café"', "label": 1},
        {"text": "hello", "label": 0},
    ]
    with pytest.raises(UserError, match="empty"):
        add_example(config.data_dir, " \n", True)


def test_finding_the_model_imports_nothing_heavy():
    code = "import sys, bot.models; print({'sqlalchemy', 'sklearn', 'discord'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
