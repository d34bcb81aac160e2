"""Fresh processes, held to one core where a rate is compared, and what they cost."""

import asyncio
import multiprocessing
import os
import platform
import re
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

ROOT = Path(__file__).parent.parent
_CORE = max(os.sched_getaffinity(0))
_SECRETS = ("DISCORD_", "X_", "HATESCREEN_")


class Cost(NamedTuple):
    seconds: float
    peak_megabytes: float
    output: str


def describe() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = found[1] if found else platform.machine()
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor}, Python {platform.python_version()}"
    )


def on_one_core(function: Callable[..., T], *arguments: Any) -> T:
    """In a new process, so that no measure warms a cache for the next."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, os.sched_setaffinity, (0, {_CORE})) as process:
        return process.submit(function, *arguments).result()


async def start_python(
    *arguments: str | Path,
    folder: Path,
    output: Any,
    one_core: bool = False,
    variables: Mapping[str, str] | None = None,
) -> asyncio.subprocess.Process:
    """It is given none of the operator's tokens."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith(_SECRETS)}
    return await asyncio.create_subprocess_exec(
        *(("taskset", "-c", str(_CORE)) if one_core else ()),
        *(sys.executable, *arguments),
        cwd=folder,
        env={**clean, "PYTHONPATH": str(ROOT), **(variables or {})},
        stdout=output,
        stderr=output,
    )


async def run_python(*arguments: str | Path, status: int = 0, **options: Any) -> Cost:
    """From the process's start to its exit."""
    peak = 0.0

    async def follow(pid: int) -> None:
        # The system's own figure for a child includes the memory of its parent.
        nonlocal peak
        while True:
            with suppress(OSError):
                peak = max(peak, megabytes(pid, "VmHWM"))
            await asyncio.sleep(0.02)

    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = await start_python(*arguments, output=output, **options)
        following = asyncio.create_task(follow(process.pid))
        await process.wait()
        seconds = time.perf_counter() - started
        following.cancel()
        output.seek(0)
        if process.returncode != status:
            raise RuntimeError(f"{arguments} ended with {process.returncode}:\n{output.read()}")
        return Cost(seconds, peak, output.read())


async def hatescreen(*arguments: str | Path, **options: Any) -> Cost:
    return await run_python("-m", "bot", *arguments, **options)


def megabytes(pid: int, measure: str = "VmRSS") -> float:
    """Resident now, or with "VmHWM" at its highest. 0 once the process has ended."""
    found = re.search(rf"{measure}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
