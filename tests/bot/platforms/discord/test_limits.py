from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.discord.limits import pause_before_identifying

DAY = 24 * 3600


@given(shards=st.integers(1, 40), left=st.integers(1, 1000), uptime=st.integers(1, 120))
def test_a_crash_loop_never_runs_out_of_identifies(shards, left, uptime):
    elapsed = 0
    while elapsed < DAY:
        assert left > 0
        starts = {"remaining": left, "reset_after": (DAY - elapsed) * 1000}
        elapsed += pause_before_identifying(starts, shards) + uptime
        left -= shards


def test_an_ordinary_start_does_not_wait():
    assert pause_before_identifying({"remaining": 500, "reset_after": DAY * 1000}, 40) == 0
