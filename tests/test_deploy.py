"""The Dockerfile and the compose file, as far as they go without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bot.config import load_config

ROOT = Path(__file__).parent.parent


def test_the_compose_file_runs_each_shard_once_on_its_database():
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    user = services.pop("db")["environment"]["POSTGRES_USER"]
    mounts = [volume for service in services.values() for volume in service["volumes"]]
    configs = [load_config(ROOT / "deploy" / m.split(":")[0]) for m in mounts if "config.yaml" in m]
    assert [id for config in configs for id in config.discord.shard_ids] == [0, 1]
    shared = {(config.database_url, config.discord.shard_count) for config in configs}
    assert shared == {(f"postgresql://{user}@db/{user}", 2)}


class Image:
    """Follows a Dockerfile, with a scratch folder for / and this Python for the base image."""

    def __init__(self, root):
        self.root = self.folder = root
        self.env = {n: v for n, v in os.environ.items() if not n.startswith(("PYTHON", "HATES"))}
        self.env["PATH"] = f"{Path(sys.executable).parent}:{os.defpath}"
        self.commands = {}

    def follow(self, line):
        rooted = re.sub(r"(?<=[ =])/", f"{self.root}/", line)
        match rooted.split():
            case ["FROM", _]:  # The last stage has only what it copies.
                shutil.rmtree(self.folder)
            case ["WORKDIR", folder]:
                self.folder = Path(folder)
                self.folder.mkdir(exist_ok=True)
            case ["COPY", "--from=build", source, target]:
                assert source == target and Path(source).is_dir()
            case ["COPY", *sources, target]:
                allowed = (ROOT / ".dockerignore").read_text().split()
                assert all(f"!{source}" in allowed for source in sources)
                self.run("cp", "-R", *(ROOT / source for source in sources), target)
            case ["RUN", program, *_] if program != "useradd":
                self.run("sh", "-c", rooted.removeprefix("RUN "))
            case ["ENV", *pairs]:
                self.env |= dict(p.replace("$PATH", os.defpath).split("=") for p in pairs)
            case ["ENTRYPOINT" | "CMD" as kind, *_]:
                self.commands[kind] = json.loads(line.removeprefix(kind))
            case [kind, *_]:
                assert kind in ("#", "FROM", "RUN", "USER", "VOLUME")

    def run(self, *command, status=0):
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="the image's steps need a POSIX shell")
def test_the_dockerfile_s_steps_make_a_working_bot(tmp_path):
    image = Image(tmp_path)
    for line in (ROOT / "Dockerfile").read_text().splitlines():
        image.follow(line)
    entry = image.commands["ENTRYPOINT"]
    assert "No token is set" in image.run(*entry, *image.commands["CMD"], status=1)
    assert "Deleted the message" in image.run(*entry, "demo")
    assert str(tmp_path / "data") in image.run(*entry, "backup", status=1)
    installed = image.run("pip", "list")
    assert "asyncpg" in installed and "torch" not in installed
