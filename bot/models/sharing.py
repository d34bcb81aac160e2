"""Keep the models and examples of every machine alike, through PostgreSQL.

Each machine works on its own data_dir, and notes which version of each file it last agreed on
with the database. Whichever side has changed since then is copied to the other.
"""

import io
import json
import os
import tempfile
import zipfile
from asyncio import to_thread
from contextlib import suppress
from pathlib import Path

from filelock import AsyncFileLock
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.config import Config, Secrets
from bot.errors import UserError
from bot.files import whole_file
from bot.models import history as records
from bot.models.examples import example_files, examples_folder
from bot.models.history import (
    History,
    State,
    bundle_folder,
    models_folder,
    read_history,
    writing_in,
)
from bot.models.registry import delete_unwanted
from bot.store import shared_files
from bot.store.engine import Database
from bot.store.opening import open_database, sqlite_file
from classifier.bundle import Bundle, BundleError

MAX_FILE_BYTES = 200_000_000
_BUNDLE = "bundle:"

# By name: a file's time and size, or None once it has been deleted.
Stamps = dict[str, str | None]


async def sync_once(config: Config, secrets: Secrets) -> None:
    if sqlite_file(config) is None:
        async with open_database(config, secrets) as db:
            await sync(db, config)


async def sync(db: Database, config: Config) -> None:
    if not db.is_shared:
        return
    data_dir = config.data_dir
    with writing_in(models_folder(data_dir)):
        async with AsyncFileLock(records.lock_file(data_dir)):
            async with db.read() as conn:
                shared = await shared_files.stamps(conn)
            if await to_thread(_is_in_step, data_dir, shared):
                return
            async with db.write(["models"]) as conn:
                await _sync_files(conn, data_dir)
                history = await to_thread(read_history, data_dir)
                await _sync_bundles(conn, data_dir, history)
                shared = await shared_files.stamps(conn)
            with whole_file(_agreed_file(data_dir)) as file:
                file.write(json.dumps(shared).encode())
            await to_thread(delete_unwanted, config, history)


def _agreed_file(data_dir: Path) -> Path:
    return models_folder(data_dir) / "shared.json"


def _agreed(data_dir: Path) -> Stamps:
    with suppress(FileNotFoundError, ValueError):
        return dict(json.loads(_agreed_file(data_dir).read_bytes()))
    return {}


def _own(data_dir: Path) -> Stamps:
    paths = [records.history_file(data_dir), *example_files(data_dir)]
    return {path.relative_to(data_dir).as_posix(): _stamp(path) for path in paths if path.exists()}


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_mtime_ns} {status.st_size}"


def _is_in_step(data_dir: Path, shared: Stamps) -> bool:
    live = {name: stamp for name, stamp in shared.items() if stamp}
    bundles = [name.removeprefix(_BUNDLE) for name in live if name.startswith(_BUNDLE)]
    return (
        shared == _agreed(data_dir)
        and live == _own(data_dir) | {_BUNDLE + model: model for model in bundles}
        and all(bundle_folder(data_dir, model).exists() for model in bundles)
    )


async def _sync_files(conn: AsyncConnection, data_dir: Path) -> None:
    own, agreed, shared = _own(data_dir), _agreed(data_dir), await shared_files.stamps(conn)
    for name in sorted(own.keys() | shared.keys()):
        mine, theirs, path = own.get(name), shared.get(name), data_dir / name
        if mine == theirs or name.startswith(_BUNDLE):
            continue
        is_history = path == records.history_file(data_dir)
        is_example = path.is_relative_to(examples_folder(data_dir)) and ".." not in Path(name).parts
        if not (is_history or is_example):
            raise UserError(f"The database names a file outside the examples folder: {name!r}.")
        if is_history and not read_history(data_dir).runs:  # Damage and loss must not spread.
            agreed.pop(name, None)
        # A database that has never held a file has not deleted it.
        changed_here = mine != agreed.get(name) or name not in shared
        changed_there = name in shared and theirs != agreed.get(name)
        content = await shared_files.get(conn, name)
        if changed_here and not (changed_there and theirs):
            await _send(conn, data_dir, path)
        elif not (changed_here and mine and content) or content == path.read_bytes():
            await to_thread(_receive, path, theirs, content)
        elif is_history:
            merged = read_history(data_dir).merged(History.model_validate_json(content))
            records.write_history(data_dir, merged)
            await _send(conn, data_dir, path)
        else:  # Both have written examples to it, and both are kept.
            aside = path.with_stem(f"{path.stem}-{path.stat().st_mtime_ns}")
            await _send(conn, data_dir, path.rename(aside))
            await to_thread(_receive, path, theirs, content)


async def _send(conn: AsyncConnection, data_dir: Path, path: Path) -> None:
    stamp = content = None
    if path.exists():
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Move it out, or split it.")
        stamp, content = _stamp(path), await to_thread(path.read_bytes)
    await shared_files.put(conn, path.relative_to(data_dir).as_posix(), stamp, content)


def _receive(path: Path, stamp: str | None, content: bytes | None) -> None:
    if stamp is None or content is None:
        path.unlink()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(content)
    # Of two examples that disagree, the one in the newer file wins.
    os.utime(path, ns=(int(stamp.split()[0]),) * 2)


async def _sync_bundles(conn: AsyncConnection, data_dir: Path, history: History) -> None:
    """A bundle never changes, and the history says which are wanted."""
    stamps = await shared_files.stamps(conn)
    shared = {model for name, model in stamps.items() if model and name.startswith(_BUNDLE)}
    wanted = {run.model for run in history.runs if run.model and run.state is State.PROMOTED}
    for model in shared | wanted:
        name, folder = _BUNDLE + model, models_folder(data_dir) / model
        if model not in wanted:
            await shared_files.put(conn, name, None, None)
        elif model not in shared:
            with suppress(BundleError):  # It is named when it is loaded, and can be rolled back.
                await shared_files.put(conn, name, model, await to_thread(_pack, folder))
        elif not folder.exists() and (archive := await shared_files.get(conn, name)):
            await to_thread(_unpack, archive, folder)


def _pack(folder: Path) -> bytes:
    Bundle.read(folder)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        for path in folder.iterdir():
            archive.write(path, f"{folder.name}/{path.name}")
    return packed.getvalue()


def _unpack(packed: bytes, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetching-") as scratch:
        zipfile.ZipFile(io.BytesIO(packed)).extractall(scratch)
        Path(scratch, folder.name).rename(folder)
