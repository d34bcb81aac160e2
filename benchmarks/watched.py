"""`hatescreen run`, with a task that writes down each time that its event loop stalls."""

import asyncio
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any
from unittest.mock import patch

STALLS_FILE = "stalls.txt"
_TICK = 0.01
_WORTH_NOTING = 0.005


async def _watch() -> None:
    with Path(STALLS_FILE).open("w", buffering=1) as file:
        while True:
            due = time.monotonic() + _TICK
            await asyncio.sleep(_TICK)
            if (late := time.monotonic() - due) > _WORTH_NOTING:
                print(due, late, file=file)


async def _watched(work: Coroutine[Any, Any, None]) -> None:
    watching = asyncio.create_task(_watch())
    try:
        await work
    finally:
        watching.cancel()


if __name__ == "__main__":
    from bot.cli import main

    run = asyncio.run
    with patch("asyncio.run", lambda work: run(_watched(work))):
        main(["run"])
