from datetime import UTC, datetime, timedelta

import pytest

from bot import clock
from bot.moderation import worker
from tests.bot.harness import running_core, write_config


@pytest.fixture
def skip(monkeypatch):
    """Stops the bot's clock. Call it to move the clock on."""
    moments = [datetime(2030, 1, 7, 12, tzinfo=UTC)]
    monkeypatch.setattr(clock, "now", lambda: moments[-1])
    return lambda **span: moments.append(moments[-1] + timedelta(**span))


@pytest.fixture
def scratch_config(tmp_path, database_url):
    """As `harness.hatescreen` finds it too."""
    return write_config(tmp_path, database_url)


@pytest.fixture
async def core(scratch_config, skip, monkeypatch):
    """Running, and enforcing in `HOME`."""
    # Nothing wakes the worker when the clock is moved.
    monkeypatch.setattr(worker, "_POLL_SECONDS", 0.02)
    async with running_core(scratch_config, skip) as core:
        await core.configure(mode="enforce", log_channel="99")
        yield core
