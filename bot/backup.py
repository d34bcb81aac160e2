"""One archive of all that an operator cannot make again, laid out as a data_dir."""

import tarfile
import tempfile
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.config import Config, Secrets
from bot.domain.step import Announcement
from bot.files import OWNER_ONLY, whole_file
from bot.models.examples import example_files
from bot.models.history import history_file, lock_file, models_folder, read_history
from bot.models.sharing import sync
from bot.moderation import steps
from bot.moderation.communities import LEAVING_GRACE
from bot.moderation.privacy import Privacy
from bot.store import actions, communities, copying, restoring
from bot.store.engine import Database
from bot.store.opening import DATABASE_FILE, open_database

# Cards posted after the backup outlive a restore, and their buttons must not find new cases.
SKIPPED_NUMBERS = 1_000_000


async def write_backup(db: Database, config: Config, secrets: Secrets, output: Path) -> None:
    await sync(db, config)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".hatescreen-") as scratch:
        file = Path(scratch, DATABASE_FILE)
        await copying.snapshot(db, file)
        copy_config = config.model_copy(update={"database_url": f"sqlite:///{quote(str(file))}"})
        async with open_database(copy_config, secrets) as copy:
            async with copy.write() as conn:
                await _ready_for_restoring(conn)
            # The bot may have been down while text came due.
            await Privacy(copy, wake_worker=lambda: None).expire(rewrite=True)
        with (
            whole_file(output, mode=OWNER_ONLY, overwrite=False) as stream,
            tarfile.open(fileobj=stream, mode="w", dereference=True) as archive,
        ):
            archive.add(file, DATABASE_FILE, filter=_private)
            _add_models_and_examples(archive, config.data_dir)


async def _ready_for_restoring(conn: AsyncConnection) -> None:
    await communities.delete_left_before(conn, clock.now() - LEAVING_GRACE)
    await copying.skip_numbers(conn, SKIPPED_NUMBERS)
    await restoring.drop_unfinished(conn)
    note = Announcement(
        title="Restored from a backup",
        text=f"It was written at {clock.now():%Y-%m-%d %H:%M} UTC. Cases, rulings and settings "
        "that it lacks are lost, so check the mode and the policy. Only new messages are judged.",
    )
    present = [each.id for each in await communities.load_all(conn) if each.left_at is None]
    await actions.queue(conn, *(steps.announce(id, note) for id in present))


def _add_models_and_examples(archive: tarfile.TarFile, data_dir: Path) -> None:
    with FileLock(lock_file(data_dir)):
        models = {run.model for run in read_history(data_dir).runs if run.model}
        bundles = [models_folder(data_dir) / model for model in sorted(models)]
        for path in (history_file(data_dir), *bundles, *example_files(data_dir)):
            if path.exists():
                archive.add(path, path.relative_to(data_dir), filter=_private)


def _private(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mode = 0o700 if entry.isdir() else OWNER_ONLY
    return entry
