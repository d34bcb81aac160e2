"""Reviewed messages as examples, and what becomes of a model when one of them is erased."""

import asyncio
from datetime import timedelta

from bot import clock
from bot.config import Config, Secrets
from bot.domain.case import Label
from bot.models.history import Run, State, read_history
from bot.models.registry import take_out
from bot.store import labelled
from bot.store.opening import has_database, open_database

_PREFIX = "case:"
# Some text expires every hour, and each change of model restarts every server's recalibration.
_EXPIRY_GRACE = timedelta(days=1)


async def reviewed_messages(config: Config, secrets: Secrets) -> list[tuple[str, str, bool]]:
    """The key, text and label of each. They are read afresh for every run, and never copied."""
    if not (config.training.use_platform_messages and has_database(config)):
        return []
    async with open_database(config, secrets) as db, db.read() as conn:
        return [
            (f"{_PREFIX}{case_id}:{label.value}", text, label is Label.HATE)
            for case_id, label, text in await labelled.texts(conn)
        ]


async def withdraw_tainted(config: Config, secrets: Secrets) -> bool:
    """Delete each model that learnt from a message which may no longer be used. True if any."""
    runs = (await asyncio.to_thread(read_history, config.data_dir)).promoted()
    if not any(map(_case_ids, runs)):
        return False
    text_kept: dict[int, bool] = {}
    if config.training.use_platform_messages and has_database(config):
        async with open_database(config, secrets) as db, db.read() as conn:
            text_kept = await labelled.text_kept(conn)

    def is_tainted(run: Run) -> bool:
        is_recent = clock.now() - run.at < _EXPIRY_GRACE
        return not all(
            case_id in text_kept and (text_kept[case_id] or is_recent) for case_id in _case_ids(run)
        )

    tainted = [run for run in runs if is_tainted(run)]
    if tainted:
        await asyncio.to_thread(take_out, config, tainted, State.WITHDRAWN)
    return bool(tainted)


def _case_ids(run: Run) -> set[int]:
    return {int(key.split(":")[1]) for key in run.learnt if key.startswith(_PREFIX)}
