"""Retraining on a schedule, in a process of its own, and the swap to whatever it promotes."""

import asyncio
import logging
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from bot.config import Config, load_secrets
from bot.errors import UserError
from bot.jobs.scheduler import Job, every
from bot.models import active_bundle
from bot.models.messages import withdraw_tainted
from bot.models.registry import drop_outdated
from bot.models.sharing import sync
from bot.moderation.judge import Judge
from bot.store.engine import Database
from classifier import BundleError, Classifier
from classifier.bundle import read_manifest

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
NICENESS = 10


def jobs(config: Config, config_path: Path | None) -> list[Job]:
    turn = asyncio.Lock()

    async def retrain() -> None:
        async with turn:
            await _retrain(config_path)

    async def replace_unfit_models() -> None:
        """After an upgrade or an erasure, what is left is learnt again without waiting."""
        outdated = await asyncio.to_thread(drop_outdated, config)
        if await withdraw_tainted(config, load_secrets(config_path)) or outdated:
            await retrain()

    upkeep = Job("model upkeep", every(minutes=1), replace_unfit_models)
    hours = config.training.every_hours
    return [upkeep, Job("retraining", every(hours=hours), retrain)] if hours else [upkeep]


async def _retrain(config_path: Path | None) -> None:
    # -P keeps a folder named "training" in the working directory from being run in our place.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "training.retrain"]
    command += ["--config", str(config_path)] if config_path else []
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    )
    try:
        if sys.platform != "win32":
            # Refused if it has ended already, or if the bot's own priority is lower still.
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, process.pid, NICENESS)
        output = (await process.communicate())[0].decode(errors="replace").strip()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        log.error("Retraining failed (exit %d); the model stays. %s", process.returncode, output)
    else:
        log.info("Retraining: %s", output)


async def follow_active_model(db: Database, config: Config, judge: Judge) -> None:
    """Until cancelled. The old model judges until the new one has loaded, and if it cannot load."""
    reported = None
    while True:
        await asyncio.sleep(POLL_SECONDS)
        try:
            await sync(db, config)
            successor = await asyncio.to_thread(_successor, config, judge.classifier.model)
        except Exception as error:  # Whatever is wrong with a model, moderation goes on.
            if str(error) != reported:
                trace = None if isinstance(error, UserError | BundleError) else error
                log.error("Still serving %s. %s", judge.classifier.model, error, exc_info=trace)
            reported = str(error)
            continue
        reported = None
        if successor:
            log.info("Now serving model %s, after %s.", successor.model, judge.classifier.model)
            judge.classifier = successor


def _successor(config: Config, serving: str) -> Classifier | None:
    folder = active_bundle(config)
    return None if read_manifest(folder)["model"] == serving else Classifier.load(folder)
