"""Which model bundle serves. Promotion moves one pointer in `data_dir`."""

from pathlib import Path

from bot.config import Config
from classifier.bundle import SHIPPED


def _pointer(data_dir: Path) -> Path:
    return data_dir / "models" / "current"


def active_bundle(config: Config) -> Path:
    if config.model:
        return config.model
    pointer = _pointer(config.data_dir)
    return Path(pointer.read_text("utf-8")) if pointer.exists() else SHIPPED


def promote(data_dir: Path, bundle: Path) -> None:
    pointer = _pointer(data_dir)
    pointer.parent.mkdir(parents=True, exist_ok=True)
    draft = pointer.with_suffix(".new")
    draft.write_text(str(bundle.absolute()), "utf-8")
    draft.replace(pointer)
