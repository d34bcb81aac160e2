import gc
from datetime import date
from xml.etree import ElementTree

import pytest

from bot import charts
from bot.domain.rates import Estimate

DAYS = [date(2027, 1, day) for day in (1, 2, 3)]
SOME = Estimate(0.2, 0.1, 0.4)


async def texts(*panels, theme=charts.LIGHT):
    svg = ElementTree.fromstring(await charts.render(panels, "svg", theme))
    assert not [node for node in svg.iter() if node.tag.endswith("script")]
    return [node.text for node in svg.iter() if node.tag.endswith("}text")]


async def test_lines_and_bars_show_their_values():
    series = {"a": dict(zip(DAYS, (SOME, None, SOME), strict=True)), "b": {DAYS[0]: 0.3}, "c": {}}
    found = await texts(
        charts.Lines("Over time", percent=True, series=series),
        charts.Bars("By kind", bars=[("many", 12345), ("unknown", None)]),
    )
    assert {"Over time", "3 Jan", "40%", "a", "b", "12,345", "too few messages"} <= set(found)


async def test_labels_stay_text():
    labels = ["<script>x</script>", r"$\frac{$", "日本語 🎉", "nul\0\ud800"]
    found = await texts(charts.Bars("Terms", bars=[(label, 1) for label in [*labels, "x" * 900]]))
    assert {*labels[:3], "x" * 25 + "…"} <= set(found)


async def test_no_data_is_said():
    empty = charts.Lines("a", series={"a": {DAYS[0]: None}}), charts.Bars("b", bars=[])
    assert (await texts(*empty)).count("Too little data yet") == 2


@pytest.mark.parametrize("theme", [charts.LIGHT, charts.DARK])
async def test_each_theme_in_each_format(theme):
    panels = [charts.Bars("Zeros", percent=True, bars=[("none", 0)])]
    assert theme.ink.encode() in await charts.render(panels, "svg", theme)
    assert (await charts.render(panels, "png", theme)).startswith(b"\x89PNG")


async def test_an_image_is_freed_without_waiting_for_the_collector():
    from matplotlib.backends.backend_agg import RendererAgg

    def images():
        return sum(type(each) is RendererAgg for each in gc.get_objects())

    gc.disable()
    try:
        before = images()
        await charts.render([charts.Bars("By kind", bars=[("many", 12)])], "png")
        assert images() == before
    finally:
        gc.enable()
