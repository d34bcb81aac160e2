"""Promotion, rollback and pruning."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.config import Config
from bot.errors import UserError
from bot.models.history import (
    History,
    Run,
    State,
    bundle_folder,
    changing_history,
    models_folder,
    read_history,
    shipped_model,
)
from classifier.bundle import SHIPPED, Bundle, BundleError, read_manifest

KEPT_BUNDLES = 5
KEPT_REPORTS = 50


@dataclass(frozen=True, slots=True)
class Listed:
    # None for a refused refit.
    model: str | None
    # "serving", "shipped", or the run's state.
    status: str
    # Where it came from, in a few words.
    source: str
    # None for the shipped model, and for one that `model` in config.yaml names.
    run: Run | None = None


def active_bundle(config: Config) -> Path:
    if config.model:
        return config.model
    serving = read_history(config.data_dir).serving()
    return bundle_folder(config.data_dir, serving.model) if serving else SHIPPED


def list_models(config: Config) -> list[Listed]:
    """Newest first, and the shipped model last."""
    history = read_history(config.data_dir)
    serving, shipped = history.serving(), shipped_model()

    def status(run: Run) -> str:
        if run is serving and not config.model:
            return "serving"
        is_outdated = run.state is State.PROMOTED and run.shipped != shipped
        return (State.OUTDATED if is_outdated else run.state).value

    listed = [Listed(run.model, status(run), _source(run), run) for run in reversed(history.runs)]
    if config.model:
        pinned = read_manifest(config.model)["model"]
        listed.insert(0, Listed(pinned, "serving", "named by `model` in config.yaml"))
    standing = "shipped" if serving or config.model else "serving"
    return [*listed, Listed(shipped, standing, "shipped with hatescreen")]


def _source(run: Run) -> str:
    return f"{'full training' if run.full else 'refit'} on {run.examples:,} examples"


def rollback(config: Config, expected: str | None = None) -> str:
    """Serve the model before this one, and say what happened.

    With `expected`, only if that model is the one serving: a second click does nothing.
    """
    if config.model:
        raise UserError("`model` in config.yaml decides what serves. Change or remove it there.")
    with changing_history(config.data_dir) as history:
        run = history.serving()
        if run is None:
            raise UserError("The shipped model is serving, so there is nothing to roll back.")
        if expected not in (None, run.model):
            raise UserError("Another model is serving by now, so nothing was done. Look again.")
        run.state = State.ROLLED_BACK if _is_intact(config.data_dir, run) else State.DAMAGED
        earlier = history.serving()
        name = earlier.model if earlier else f"the shipped model, {shipped_model()}"
        outcome = f"Rolled back from {run.model} to {name}."
        if run.state is State.DAMAGED:
            outcome += " It was damaged; the next retraining learns its examples again."
        elif added := run.learnt - earlier.learnt if earlier else run.learnt:
            # Or one new example would bring nearly the same model back.
            history.set_aside |= added
            outcome += (
                f" The {len(added):,} examples that it added are set aside until they are given "
                "again with --examples."
            )
    _prune(config)
    return outcome


def _is_intact(data_dir: Path, run: Run) -> bool:
    try:
        Bundle.read(bundle_folder(data_dir, run.model))
    except BundleError:
        return False
    return True


def record(config: Config, run: Run, incumbent: Run | None) -> None:
    """Keep a run's report. If it is promoted, it serves from now on."""
    with changing_history(config.data_dir) as history:
        if run.state is State.PROMOTED and history.serving() != incumbent:
            run.state = State.REFUSED
            run.report.summary = "Not promoted: the serving model changed during the run."
        history.runs.append(run)
        if run.state is State.PROMOTED:
            history.set_aside -= run.learnt
    _prune(config)


def take_out(config: Config, runs: Sequence[Run], state: State) -> None:
    """Stop these models from ever serving again, and delete them."""
    with changing_history(config.data_dir) as history:
        for run in history.runs:
            if run in runs:
                run.state = state
    _prune(config)


def drop_outdated(config: Config) -> bool:
    """Delete what was tuned from a model that the package no longer ships. True if there was any.

    None of it has served since the upgrade.
    """
    history = read_history(config.data_dir)
    current = history.promoted()
    outdated = [r for r in history.runs if r.state is State.PROMOTED and r not in current]
    if outdated:
        take_out(config, outdated, State.OUTDATED)
    return bool(outdated)


def _prune(config: Config) -> None:
    """Delete the bundles that can no longer serve, and the oldest reports."""
    with changing_history(config.data_dir) as history:
        promoted = history.promoted()
        bases = {run.base for run in promoted[:KEPT_BUNDLES]}
        for run in promoted[KEPT_BUNDLES:]:
            if run.model not in bases:
                run.state = State.RETIRED
    # Only once the history no longer points at them.
    with changing_history(config.data_dir) as history:
        kept = delete_unwanted(config, history)
        old, recent = history.runs[:-KEPT_REPORTS], history.runs[-KEPT_REPORTS:]
        history.runs = [run for run in old if run.model and run.model in kept] + recent


def delete_unwanted(config: Config, history: History) -> set[str | None]:
    """Delete this machine's copy of each bundle that cannot serve, and return the rest."""
    kept = _worth_keeping(history, config.model)
    for run in history.runs:
        if run.model and run.model not in kept:
            shutil.rmtree(models_folder(config.data_dir) / run.model, ignore_errors=True)
            run.learnt = frozenset()
    return kept


def _worth_keeping(history: History, pinned: Path | None) -> set[str | None]:
    kept = {run.model for run in history.runs if run.state is State.PROMOTED}
    # It took hours to make, and `model` in config.yaml can still name it.
    kept.update([run.model for run in history.runs if run.full][-1:])
    return kept | {pinned.name} if pinned else kept
