"""Snowflakes, which carry the time at which they were made."""

import itertools
import time
from datetime import UTC, datetime, timedelta

EPOCH_MS = 1_420_070_400_000
_serial = itertools.count()


def snowflake(age=timedelta(), shard=(0, 1)):
    """A new ID dated `age` ago. A guild with it belongs to `shard`, given as (id, count)."""
    ms = int((time.time() - age.total_seconds()) * 1000) - EPOCH_MS
    ms -= (ms - shard[0]) % shard[1]
    return ms << 22 | next(_serial) % (1 << 22)


def made_at(id):
    return datetime.fromtimestamp(((id >> 22) + EPOCH_MS) / 1000, UTC)


def now():
    return datetime.now(UTC)
