"""Puts models into a history without training any."""

from dataclasses import replace
from itertools import count

import numpy as np

from bot import clock
from bot.models import Check, Report, Run, State
from bot.models.history import models_folder, read_history, shipped_model
from bot.models.registry import record
from classifier.bundle import SHIPPED, Bundle
from classifier.first_stage import FirstStage
from classifier.pair import Head, Heads
from classifier.verdict import Thresholds

_serial = count()
PASSED = Report(
    summary="Promoted: it is better.",
    checks=[
        Check(name="Right", shipped="1", incumbent="2", candidate="9", rule="over 2", passed=True)
    ],
)


def write_bundle(config, *, servable=False):
    """Unless `servable`, its large files are left empty, which is much quicker."""
    bundle = Bundle.read(SHIPPED) if servable else _hollow(config.data_dir)
    recipe = {"base": shipped_model(), "serial": next(_serial)}
    return replace(bundle, recipe=recipe).write(models_folder(config.data_dir)).name


def _hollow(data_dir):
    data_dir.mkdir(parents=True, exist_ok=True)
    (empty := data_dir / "empty").touch()
    head, stage = Head(np.zeros(1), 0.0), FirstStage(*np.zeros((4, 1)))
    return Bundle(empty, empty, empty, 8, Heads(*[head] * 3), stage, Thresholds(0.2, 0.5, 0.8), {})


def make_run(config, learnt=(), *, servable=False, **fields):
    model = write_bundle(config, servable=servable)
    defaults = {
        "model": model,
        "at": clock.now(),
        "state": State.PROMOTED,
        "full": False,
        "base": model if fields.get("full") else shipped_model(),
        "shipped": shipped_model(),
        "examples": len(learnt),
        "attempt": model,
        "report": PASSED.model_copy(),
        "learnt": learnt,
    }
    return Run(**defaults | fields)


def promote(config, learnt=(), **options):
    """Record a new model, and return its id."""
    run = make_run(config, learnt, **options)
    record(config, run, read_history(config.data_dir).serving())
    return run.model
