"""Every chart, for Discord and the web. Callers describe panels; only this module draws."""

import asyncio
import io
import math
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from bot.domain.rates import Estimate, percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# None is a gap, and an Estimate is drawn with its interval.
Value = float | Estimate | None
Format = Literal["png", "svg"]


@dataclass(frozen=True, slots=True)
class Theme:
    paper: str
    ink: str
    faint: str
    rule: str
    # These stay apart for colour-blind readers.
    colours: tuple[str, ...]


LIGHT = Theme("#ffffff", "#1f2328", "#59636e", "#e3e6ea", ("#c8501e", "#1f6fc5", "#12866a"))
DARK = Theme("#1e1f22", "#f0f1f3", "#a9afb8", "#383a40", ("#ff9a62", "#6cb2ff", "#4fd1ab"))


@dataclass(frozen=True, slots=True)
class Panel:
    title: str
    # Whether values are shares, shown as percentages, rather than counts.
    percent: bool = False
    # The first of the theme's colours to use.
    colour: int = 0
    # What it says when it has no value to show.
    empty: str = "Too little data yet"


@dataclass(frozen=True, slots=True, kw_only=True)
class Lines(Panel):
    """Named series over time."""

    series: Mapping[str, Mapping[date, Value]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Bars(Panel):
    """Labelled bars, from the top down. Labels may be users' text."""

    bars: Sequence[tuple[str, Value]]


_LABEL_CHARS = 26
# Matplotlib's settings are global, so charts are drawn one at a time.
_painter = ThreadPoolExecutor(1, "charts")


@cache
def preload() -> Future[object]:
    """Start loading matplotlib, which takes as long as ten charts, before one is asked for."""
    return _painter.submit(import_module, "matplotlib.figure")


async def render(
    panels: Sequence[Lines | Bars], format: Format, theme: Theme = LIGHT, width: float = 6.4
) -> bytes:
    """The panels, one below another, `width` inches wide. An SVG has no background."""
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_painter, _draw, panels, format, theme, width)


def _draw(panels: Sequence[Lines | Bars], format: Format, theme: Theme, width: float) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine
    from matplotlib.text import Text

    style = {
        "font.size": 10,
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "text.parse_math": False,
        "text.color": theme.ink,
        "svg.fonttype": "none",
        "svg.hashsalt": "hatescreen",
    }
    heights = [0.55 + 0.3 * max(len(p.bars), 1) if isinstance(p, Bars) else 2.1 for p in panels]
    image = io.BytesIO()
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        # A browser draws an SVG's text with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width, sum(heights)), dpi=160, facecolor=theme.paper)
        rows = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
        for panel, (row,) in zip(panels, rows, strict=True):
            row.set_facecolor("none")
            row.suptitle(panel.title, x=0.015, ha="left", fontsize=11, fontweight="bold")
            axes = row.add_subplot(facecolor="none")
            axes.spines[:].set_visible(False)
            axes.tick_params(length=0, pad=6, labelcolor=theme.faint)
            if isinstance(panel, Lines):
                _lines(axes, panel, theme)
            else:
                _bars(axes, panel, theme)
        # A figure that holds its layout engine is drawn twice.
        ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.08).execute(figure)
        metadata = {"Date": None} if format == "svg" else None
        figure.savefig(image, format=format, transparent=format == "svg", metadata=metadata)
    # A figure is full of cycles, and each of these would keep the image's megabytes alive in them.
    for text in figure.findobj(Text):
        text._renderer = None  # type: ignore[attr-defined]
    return image.getvalue()


def _lines(axes: "Axes", panel: Lines, theme: Theme) -> None:
    from matplotlib.ticker import MaxNLocator

    days = sorted({day for points in panel.series.values() for day in points})
    if all(value is None for points in panel.series.values() for value in points.values()):
        return _nothing(axes, panel, theme)
    for index, (name, points) in enumerate(panel.series.items()):
        if not points:
            continue
        colour = theme.colours[(panel.colour + index) % len(theme.colours)]
        xs = [(day - days[0]).days for day in sorted(points)]
        values, lows, highs = zip(*(_range(points[day]) for day in sorted(points)), strict=True)
        axes.fill_between(xs, lows, highs, color=colour, alpha=0.2, linewidth=0)
        if len(xs) == 1:
            axes.vlines(xs, lows, highs, color=colour, alpha=0.3, linewidth=8)
        axes.plot(xs, values, color=colour, label=name, marker="o", markevery=[-1], clip_on=False)
    span = (days[-1] - days[0]).days
    ticks = range(span, -1, -max(math.ceil(span / 4), 1))
    shown = [days[0] + timedelta(days=tick) for tick in ticks]
    axes.set_xticks(ticks, [f"{day.day} {day:%b}" for day in shown])
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=not panel.percent))
    axes.yaxis.set_major_formatter(lambda y, _: f"{100 * y:g}%" if panel.percent else f"{y:,.0f}")
    axes.grid(axis="y", color=theme.rule)
    axes.set_axisbelow(True)
    if len(panel.series) > 1:
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False, borderpad=0)
    return None


def _bars(axes: "Axes", panel: Bars, theme: Theme) -> None:
    if not panel.bars:
        return _nothing(axes, panel, theme)
    colour = theme.colours[panel.colour % len(theme.colours)]
    rows = range(len(panel.bars))
    middles, lows, highs = zip(*(_range(value or 0) for _, value in panel.bars), strict=True)
    axes.barh(rows, middles, height=0.62, color=colour)
    axes.hlines(rows, lows, highs, color=theme.ink, linewidth=1.2)
    for row, (_, value) in enumerate(panel.bars):
        text = percent(middles[row]) if panel.percent else f"{middles[row]:,.0f}"
        if value is None or isinstance(value, Estimate):
            text = str(value or "too few messages")
        # Beside the axes, where the layout makes exact room for it at any width.
        axes.annotate(
            text, (1, row), (8, 0), ("axes fraction", "data"), "offset points", va="center"
        )
    axes.set_yticks(rows, [_label(label) for label, _ in panel.bars])
    axes.set(xticks=[], xlim=(0, max(highs) or 1), ylim=(len(panel.bars) - 0.5, -0.5))
    return None


def _nothing(axes: "Axes", panel: Panel, theme: Theme) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, panel.empty, color=theme.faint, ha="center", va="center")


def _range(value: Value) -> tuple[float, float, float]:
    if isinstance(value, Estimate):
        return value.value, value.low, value.high
    number = math.nan if value is None else value
    return number, number, number


def _label(text: str) -> str:
    """One short line, without the control codes that XML forbids."""
    text = "".join(char if char.isprintable() else " " for char in text)
    return text if len(text) <= _LABEL_CHARS else f"{text[: _LABEL_CHARS - 1]}…"
