import re

from tests.bot.harness import hatescreen


async def test_the_demo_flags_hate_spares_swearing_and_keeps_nothing(tmp_path):
    result = await hatescreen(tmp_path, "demo")
    assert re.search(r"[1-9]\d* flagged, [1-9]\d* swearing but left alone", result.output)
    assert not (tmp_path / "data").exists()
