"""One retraining, from gathering the examples to recording the gate's decision."""

import asyncio
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from bot import clock
from bot.config import Config, Secrets
from bot.errors import UserError
from bot.models import Run, State
from bot.models.examples import examples_folder
from bot.models.history import History, models_folder, read_history, shipped_model, writing_in
from bot.models.messages import reviewed_messages, withdraw_tainted
from bot.models.registry import drop_outdated, record
from classifier.bundle import BundleError, read_manifest
from training.refit.gather import Pool, digest, gather, keep, read_given


class Outcome(NamedTuple):
    # None if there was nothing new to learn from.
    run: Run | None
    notes: list[str]


def retrain(config: Config, secrets: Secrets, file: Path | None, *, full: bool = False) -> Outcome:
    given = read_given(file) if file else []
    with _alone(config.data_dir):
        drop_outdated(config)
        asyncio.run(withdraw_tainted(config, secrets))
        history = read_history(config.data_dir)
        _sweep(config, history)
        # An erasure must be able to undo what was learnt, and a full training takes hours.
        messages = [] if full else asyncio.run(reviewed_messages(config, secrets))
        pool = gather(config.data_dir, given, messages, history.set_aside)
        serving = history.serving()
        attempt = digest([str(full), str(serving.model) if serving else shipped_model(), *pool])
        if not full and (reason := _nothing_new(config, history, pool, attempt, bool(given))):
            return Outcome(None, [f"Nothing new to learn from: {reason}"])

        # Slow to import, and most scheduled runs end above.
        from training.refit import candidates, gate

        make = candidates.full_candidate if full else candidates.refit_candidate
        model, base, learnt, report = make(config.data_dir, pool, serving)
        notes = []
        if file and gate.did_harm(report):
            notes.append(f"{file} was not kept for later runs.")
        elif file:
            notes.append(f"The examples are kept in {keep(config.data_dir, file, given)}.")

        run = Run(
            model=model,
            at=clock.now(),
            state=State.PROMOTED if report.passed else State.REFUSED,
            full=full,
            base=base,
            shipped=shipped_model(),
            examples=len(learnt),
            attempt=attempt,
            report=report,
            learnt=learnt if report.passed else frozenset(),
        )
        record(config, run, serving)
    return Outcome(run, notes + _what_serves(config, run))


@contextmanager
def _alone(data_dir: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, however that happens."""
    lock = FileLock(models_folder(data_dir) / "retraining.lock", blocking=False)
    with writing_in(models_folder(data_dir)):
        try:
            lock.acquire()
        except Timeout as error:
            raise UserError("Another retraining is running. Try again when it ends.") from error
    try:
        yield
    finally:
        lock.release()


def _sweep(config: Config, history: History) -> None:
    """Delete what a killed run left: a half-written bundle, or a refit that was never recorded."""
    known = {run.model for run in history.runs} | {config.model and config.model.name}
    for folder in models_folder(config.data_dir).iterdir():
        with suppress(BundleError):
            if folder.name.startswith(".writing-") or (
                folder.name not in known and "base" in read_manifest(folder)["recipe"]
            ):
                shutil.rmtree(folder, ignore_errors=True)


def _nothing_new(
    config: Config, history: History, pool: Pool, attempt: str, asked: bool
) -> str | None:
    serving = history.serving()
    if not pool and history.set_aside:
        return "a rollback set the examples aside. To learn them again, give them with --examples."
    if not pool:
        folder = examples_folder(config.data_dir)
        return f"there are no examples. Give a file with --examples, or put it in {folder}."
    if serving and serving.learnt == pool.keys():
        return f"model {serving.model} has learnt all {len(pool):,} examples."
    for run in history.runs:
        if not asked and run.attempt == attempt and run.state in (State.REFUSED, State.ROLLED_BACK):
            return f"a model from these examples was {run.state}. See `hatescreen models list`."
    return None


def _what_serves(config: Config, run: Run) -> list[str]:
    if run.state is State.PROMOTED and config.model:
        return [f"Model {run.model} will serve once `model` is removed from config.yaml."]
    if run.state is State.PROMOTED:
        return [f"Model {run.model} now serves. `hatescreen models rollback` undoes this."]
    if run.full:
        folder = models_folder(config.data_dir) / str(run.model)
        return [f"Wrote {folder}. To serve it regardless, set `model` in config.yaml to that."]
    return []
