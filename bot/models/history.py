"""The record of every retraining. It is one file, replaced whole, so a change is all or nothing.

It names bundles by id and never by path, so data_dir can be moved.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from bot.errors import UserError
from bot.files import whole_file
from classifier.bundle import SHIPPED, read_manifest


class State(StrEnum):
    PROMOTED = "promoted"
    REFUSED = "refused"
    ROLLED_BACK = "rolled back"
    DAMAGED = "damaged"
    # It had learnt from a message that has since been erased.
    WITHDRAWN = "withdrawn"
    # The package now ships another model.
    OUTDATED = "outdated"
    # Too many promotions ago to be kept.
    RETIRED = "retired"


class Check(BaseModel):
    """One line of the gate's report, worded for people."""

    name: str
    shipped: str
    incumbent: str
    candidate: str
    rule: str
    passed: bool


class Report(BaseModel):
    summary: str
    checks: list[Check]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


class Run(BaseModel):
    """A candidate that came before the gate."""

    # None for a refit that was refused, and so never written.
    model: str | None = Field(pattern=r"^[0-9a-f]+$")
    at: datetime
    state: State
    full: bool
    # The bundle whose encoder it has, and the one that the package shipped at the time.
    base: str
    shipped: str
    examples: int
    # A hash of all that went in, so that the same attempt is not made twice.
    attempt: str
    report: Report
    # The keys of its examples, for as long as its bundle is kept. They hold no text.
    learnt: frozenset[str] = frozenset()


class History(BaseModel):
    # Oldest first.
    runs: list[Run] = []
    # The keys of the examples that rolled-back models brought in.
    set_aside: frozenset[str] = frozenset()

    def promoted(self) -> list[Run]:
        """What rollbacks would walk through, from the serving model back."""
        shipped = shipped_model()
        return [r for r in self.runs[::-1] if r.state is State.PROMOTED and r.shipped == shipped]

    def serving(self) -> Run | None:
        """None stands for the shipped model."""
        return next(iter(self.promoted()), None)

    def merged(self, other: "History") -> "History":
        """The changes of two machines. A model that either has taken out stays out."""
        both = sorted(
            [*self.runs, *other.runs], key=lambda r: (r.at, r.state is not State.PROMOTED)
        )
        runs = {(run.at, run.attempt): run for run in both}
        return History(runs=list(runs.values()), set_aside=self.set_aside | other.set_aside)


def shipped_model() -> str:
    model: str = read_manifest(SHIPPED)["model"]
    return model


def models_folder(data_dir: Path) -> Path:
    return data_dir / "models"


def bundle_folder(data_dir: Path, model: str | None) -> Path:
    return SHIPPED if model in (None, shipped_model()) else models_folder(data_dir) / str(model)


def history_file(data_dir: Path) -> Path:
    return models_folder(data_dir) / "history.json"


def lock_file(data_dir: Path) -> Path:
    """Held by whoever changes the history or appends to the examples."""
    return models_folder(data_dir) / "history.lock"


def read_history(data_dir: Path) -> History:
    path = history_file(data_dir)
    try:
        return History.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return History()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check its owner.") from error
    except ValidationError as error:
        raise UserError(
            f"{path} is damaged. Restore it, or delete its folder to serve the shipped model; "
            "the next retraining then learns your examples again."
        ) from error


@contextmanager
def changing_history(data_dir: Path) -> Iterator[History]:
    """Saves the changes made to it, unless the block raises. One process at a time."""
    with writing_in(models_folder(data_dir)), FileLock(lock_file(data_dir)):
        history = read_history(data_dir)
        yield history
        write_history(data_dir, history)


def write_history(data_dir: Path, history: History) -> None:
    with whole_file(history_file(data_dir)) as file:
        file.write(history.model_dump_json().encode())


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Makes a folder of data_dir, and explains a failure to write there."""
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        yield
    except OSError as error:
        raise UserError(
            f"Cannot write in {folder}: {error.strerror}. "
            "Check data_dir, its owner and the free disk space."
        ) from error
