"""Settings of the interpreter that suit a process which stays up and must answer quickly."""

import asyncio
import ctypes
import gc
import platform
import sys

# The event loop gives up the GIL at every socket call, and waits this long to win it back from a
# thread that is judging. The default, 5 ms, is paid dozens of times on the way to one deletion.
_SWITCH_SECONDS = 0.0005
_YOUNG_OBJECTS = 10_000
_TRIM_SECONDS = 60


async def keep_lean() -> None:
    """Until cancelled."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Messages in flight would soon count as old, and bring on a walk of every server's channels.
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.collect()
    gc.freeze()  # Or each full collection would stall the loop to walk every module again.
    while True:
        if platform.libc_ver()[0] == "glibc":
            # It keeps what loading a model or judging a burst has freed, unless it is asked.
            await asyncio.to_thread(ctypes.CDLL(None).malloc_trim, 0)
        await asyncio.sleep(_TRIM_SECONDS)
