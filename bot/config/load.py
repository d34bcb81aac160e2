"""Read and check `config.yaml`."""

import difflib
from pathlib import Path
from typing import Annotated, Any

import platformdirs
import yaml
from pydantic import AfterValidator, Field, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from bot.config.discord import DiscordConfig
from bot.config.section import Section
from bot.config.training import TrainingConfig
from bot.config.web import WebConfig
from bot.config.x import XConfig
from bot.errors import UserError

DEFAULT_FILE = Path("config.yaml")
MAX_BYTES = 1_000_000


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path()
    return (folder / path.expanduser()).absolute()


Folder = Annotated[Path, AfterValidator(_beside_config)]


class Config(Section):
    """hatescreen's settings. Every key is optional; secrets go in the environment or .env."""

    data_dir: Folder = Field(
        default_factory=lambda: platformdirs.user_data_path("hatescreen", appauthor=False)
    )
    """Database, key file, promoted models and corpora. Default: your user data folder."""
    database_url: str | None = None
    """postgresql://USER@HOST/NAME, with any password in PGPASSWORD. Default: SQLite in data_dir."""
    model: Folder | None = None
    """A model bundle's folder. Default: the promoted bundle, else the shipped one."""
    retention_days: int = Field(default=30, ge=1, le=365)
    """Days until a flagged Discord message's text is erased, from posted cards too."""
    discord: DiscordConfig = DiscordConfig()
    x: XConfig = XConfig()
    web: WebConfig = WebConfig()
    training: TrainingConfig = TrainingConfig()


class _Loader(yaml.SafeLoader):
    """PyYAML would let a key that is written twice silently replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                line = key.start_mark.line + 1
                raise ValueError(f"{key.value!r} is there twice; merge line {line} into the first")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load_config(path: Path | None = None) -> Config:
    """Read `path`, or `./config.yaml` if there is one. Relative folders start from the file's."""
    if path is None and not DEFAULT_FILE.exists():
        return Config()
    path = path or DEFAULT_FILE
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise UserError(f"{path} is over {MAX_BYTES:,} bytes, so it is no settings file.")
        return Config.model_validate(yaml.load(text, _Loader), context=path.parent)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check --config.") from error
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())
        raise UserError(f"{path} is not valid YAML; mend it as UTF-8 text: {cause}") from error
    except ValidationError as error:
        raise UserError(f"{path}: {' '.join(map(_describe, error.errors()))}") from error
    except (ValueError, RuntimeError) as error:  # Also an impossible date, or an unknown ~user.
        raise UserError(f"{path}: {str(error).rstrip('.')}.") from error


def _describe(problem: ErrorDetails) -> str:
    location = [str(part) for part in problem["loc"]]
    key = ".".join(location)
    if problem["type"] == "model_type":
        return f"{key or 'the file'} must hold `key: value` lines."
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}."
    section: Any = Config
    for name in location[:-1]:
        section = section.model_fields[name].annotation
    known = list(section.model_fields)
    if close := difflib.get_close_matches(location[-1], known, n=1):
        return f"unknown key {key!r}; did you mean {close[0]!r}?"
    return f"unknown key {key!r}; the keys here are {', '.join(known)}."
