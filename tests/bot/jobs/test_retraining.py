import asyncio
import os
import sys
from types import SimpleNamespace

import pytest

from bot.config import Config
from bot.jobs import retraining
from bot.models import active_bundle, rollback
from bot.models.history import shipped_model
from tests.bot.models.promoting import promote
from tests.support import eventually


@pytest.fixture
def config(tmp_path):
    return Config(data_dir=tmp_path / "data")


@pytest.fixture
def child(monkeypatch):
    """Runs `child.code` in place of the retraining."""
    spawn = asyncio.create_subprocess_exec
    child = SimpleNamespace(code="", commands=[], process=None)

    async def instead(*command, **options):
        child.commands.append(command)
        child.process = await spawn(sys.executable, "-c", child.code, **options)
        return child.process

    monkeypatch.setattr(asyncio, "create_subprocess_exec", instead)
    return child


def job(config, name):
    return next(job for job in retraining.jobs(config, None) if job.name == name)


def test_the_schedule_can_be_turned_off_but_not_the_upkeep():
    jobs = retraining.jobs(Config(training={"every_hours": 0}), None)
    assert [job.name for job in jobs] == ["model upkeep"]


async def test_a_failed_run_is_logged_with_its_reason(config, child, caplog):
    child.code = "raise SystemExit('row 7: unknown label')"
    await job(config, "retraining").run()
    assert "row 7: unknown label" in caplog.text
    assert "-P" in child.commands[0] and "training.retrain" in child.commands[0]


async def test_a_run_has_low_priority_and_ends_with_the_bot(config, child):
    child.code = "import time; time.sleep(60)"
    running = asyncio.create_task(job(config, "retraining").run())
    await eventually(lambda: child.process)
    if sys.platform != "win32":
        assert os.getpriority(os.PRIO_PROCESS, child.process.pid) >= retraining.NICENESS
    running.cancel()
    await asyncio.wait([running])
    assert child.process.returncode


async def test_an_upgrade_starts_one_run_without_waiting_for_the_schedule(config, child):
    promote(config, shipped="0123456789ab")
    for _ in range(2):
        await job(config, "model upkeep").run()
    assert len(child.commands) == 1


async def test_the_bot_follows_the_pointer_but_not_to_a_damaged_model(config, monkeypatch, caplog):
    monkeypatch.setattr(retraining, "POLL_SECONDS", 0.01)
    judge = SimpleNamespace(classifier=SimpleNamespace(model=shipped_model()))
    db = SimpleNamespace(is_shared=False)
    good = promote(config, servable=True)
    promote(config)
    (active_bundle(config) / "encoder.onnx").unlink()
    following = asyncio.create_task(retraining.follow_active_model(db, config, judge))
    await eventually(lambda: "cannot read encoder.onnx" in caplog.text)
    assert judge.classifier.model == shipped_model()
    rollback(config)
    await eventually(lambda: judge.classifier.model == good)
    following.cancel()
    assert [record.levelname for record in caplog.records].count("ERROR") == 1
