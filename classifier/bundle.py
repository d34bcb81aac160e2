"""A model bundle: an immutable folder of data, with no code and no pickles in it."""

import hashlib
import io
import json
import shutil
import tempfile
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from classifier.calibration import Calibration
from classifier.encoder import NEVER_EXIT
from classifier.first_stage import FirstStage
from classifier.pair import Head, Heads
from classifier.verdict import Thresholds

SHIPPED = Path(__file__).parent / "shipped"
FORMAT = 2
MANIFEST = "bundle.json"
# Written after evaluation, so it is the one file outside the hashes.
MODEL_CARD = "MODEL_CARD.md"
_COPIED = {"encoder": "encoder.onnx", "tokenizer": "pieces.model", "regression": "regression.tsv"}
_HEADS, _FIRST_STAGE = "heads.npz", "first_stage.npz"


class BundleError(Exception):
    """A bundle cannot be used. The message is one line that names the cause and the fix."""


@dataclass(frozen=True, eq=False)
class Bundle:
    """To make a variant: `dataclasses.replace(bundle, heads=...).write(parent)`."""

    encoder: Path
    tokenizer: Path
    # Held-out labelled texts, for judging a successor.
    regression: Path
    # The most tokens of text that the encoder reads at once.
    window: int
    heads: Heads
    first_stage: FirstStage
    thresholds: Thresholds
    # How it was made: any JSON.
    recipe: dict[str, Any]
    # A window leaves the encoder early if its log-odds of hate there are below this.
    exit_below: float = NEVER_EXIT
    # Words and phrases that a refit has found to be names for a group of people.
    coded_names: tuple[str, ...] = ()
    # A hash of all the above, given when it is written.
    model: str = "unwritten"

    @staticmethod
    def read(folder: Path) -> "Bundle":
        manifest = read_manifest(folder)
        for name, digest in manifest["files"].items():
            try:
                intact = _sha256(folder / name) == digest
            except OSError as error:
                raise _unusable(folder, f"cannot read {name} ({error.strerror})") from error
            if not intact:
                raise _unusable(folder, f"{name} is damaged")
        heads = _arrays(folder / _HEADS)
        return Bundle(
            **{field: folder / name for field, name in _COPIED.items()},
            window=manifest["window"],
            heads=Heads(*(_head(heads, field.name) for field in fields(Heads))),
            first_stage=FirstStage(**_arrays(folder / _FIRST_STAGE)),
            thresholds=Thresholds(**manifest["thresholds"]),
            recipe=manifest["recipe"],
            exit_below=manifest["exit_below"],
            coded_names=tuple(manifest["coded_names"]),
            model=manifest["model"],
        )

    def write(self, parent: Path) -> Path:
        """Write a new folder in `parent`, named after the model. It appears whole or not at all."""
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=parent, prefix=".writing-") as scratch:
            draft = Path(scratch, "bundle")
            draft.mkdir()
            for field, name in _COPIED.items():
                shutil.copyfile(getattr(self, field), draft / name)
            np.savez_compressed(draft / _HEADS, **_head_arrays(self.heads))
            np.savez_compressed(draft / _FIRST_STAGE, **asdict(self.first_stage))
            manifest = {
                "format": FORMAT,
                "window": self.window,
                "exit_below": self.exit_below,
                "thresholds": asdict(self.thresholds),
                "recipe": self.recipe,
                "coded_names": self.coded_names,
                "files": {file.name: _sha256(file) for file in sorted(draft.iterdir())},
            }
            model = _model_id(manifest)
            text = json.dumps({"model": model, **manifest}, indent=2)
            (draft / MANIFEST).write_text(text + "\n", "utf-8")
            try:
                Bundle.read(parent / model)  # If it is already there, it may be serving.
            except BundleError:
                shutil.rmtree(parent / model, ignore_errors=True)
                draft.rename(parent / model)
        return parent / model


def read_manifest(folder: Path) -> dict[str, Any]:
    """A bundle's id, thresholds, recipe and hashes, without reading its large files."""
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        version, model = manifest["format"], manifest["model"]
    except OSError as error:
        raise _unusable(folder, f"cannot read {MANIFEST} ({error.strerror})") from error
    except (ValueError, KeyError, TypeError) as error:
        raise _unusable(folder, f"{MANIFEST} is damaged") from error
    if version != FORMAT:
        raise _unusable(folder, f"it has format {version!r}, and this version reads {FORMAT}")
    if model != _model_id(manifest):
        raise _unusable(folder, f"{MANIFEST} has been changed")
    return manifest


def _unusable(folder: Path, cause: str) -> BundleError:
    fix = (
        "Reinstall hatescreen."
        if folder == SHIPPED
        else "Restore it, correct `model` in config.yaml, or run `hatescreen models rollback`."
    )
    return BundleError(f"The model bundle in {folder} cannot be used: {cause}. {fix}")


def _model_id(manifest: dict[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "model"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _arrays(path: Path) -> dict[str, Any]:
    return dict(np.load(io.BytesIO(path.read_bytes()), allow_pickle=False))


def _head_arrays(heads: Heads) -> dict[str, Any]:
    arrays = {}
    for name, head in vars(heads).items():
        arrays[f"{name}.weights"] = np.asarray(head.weights, np.float32)
        arrays[f"{name}.scalars"] = np.array([head.bias, *astuple(head.calibration)])
        arrays[f"{name}.ngrams"] = np.array(sorted(head.ngram_weights.items()))
    return arrays


def _head(arrays: dict[str, Any], name: str) -> Head:
    bias, slope, intercept = arrays[f"{name}.scalars"].tolist()
    ngrams = {int(bucket): weight for bucket, weight in arrays[f"{name}.ngrams"].tolist()}
    return Head(arrays[f"{name}.weights"], bias, Calibration(slope, intercept), ngrams)
