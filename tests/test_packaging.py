"""What users install really runs: from an empty folder, without torch."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from bot.config.template import commented_config

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "classifier", "training")


def run(*command, cwd):
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def new_environment(folder):
    venv.create(folder)
    return Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)}))


def pip_install(scripts, *arguments):
    python = scripts / Path(sys.executable).name
    run(sys.executable, "-m", "pip", "--python", python, "install", *arguments, cwd=scripts)


def assert_it_works(scripts, empty):
    empty.mkdir()
    assert "Deleted the message" in run(scripts / "hatescreen", "demo", cwd=empty)
    result = json.loads(run(scripts / "hatescreen", "check", "oh shit", "--json", cwd=empty))
    assert (result["profane"], result["action"]) == (True, "none")
    assert not list(empty.iterdir())


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_source(wheel):
    source = {
        path.relative_to(ROOT).as_posix()
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert source <= set(zipfile.ZipFile(wheel).namelist())


def test_the_wheel_runs_with_torch_blocked(wheel, tmp_path):
    """Offline: it borrows this environment's libraries. The slow tests install their own."""
    scripts = new_environment(tmp_path / "env")
    pip_install(scripts, "--no-deps", "--no-index", wheel)
    own = Path(sysconfig.get_path("purelib", "venv", {"base": str(tmp_path / "env")}))
    (own / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for blocked in ("torch", "transformers"):
        (own / f"{blocked}.py").write_text("raise ImportError('not in the base install')")
    assert_it_works(scripts, tmp_path / "empty")


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_clean_install_runs_and_has_no_torch(origin, wheel, tmp_path):
    scripts = new_environment(tmp_path / "env")
    pip_install(scripts, wheel if origin == "wheel" else f"git+{ROOT.as_uri()}")
    assert not list((tmp_path / "env").rglob("site-packages/torch"))
    assert_it_works(scripts, tmp_path / "empty")


def test_the_example_config_is_the_one_that_init_writes():
    assert (ROOT / "config.yaml").read_text("utf-8") == commented_config()
