"""Templates, which escape everything, and the small formats that they use."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from itertools import groupby
from typing import Any, NamedTuple
from urllib.parse import urlencode

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined

from bot import clock
from bot.domain.rates import percent
from bot.moderation import account
from bot.moderation.rates.wording import category_name
from bot.moderation.review import possible_rulings
from bot.platforms.links import link_to
from classifier.verdict import Category, Match, Span


class Piece(NamedTuple):
    text: str
    is_listed: bool
    drove_score: bool


def pieces(text: str, matches: Iterable[Match], drivers: Iterable[Span] | None) -> Iterator[Piece]:
    """`text`, cut wherever its highlighting changes. Spans may overlap, or run past its end."""
    listed = {i for match in matches for i in range(match.start, min(match.end, len(text)))}
    drove = {i for span in drivers or () for i in range(span.start, min(span.end, len(text)))}
    for kind, run in groupby(range(len(text)), lambda i: (i in listed, i in drove)):
        yield Piece("".join(text[i] for i in run), *kind)


def url(path: str, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, safe=':', errors='replace')}" if given else path


def ago(moment: datetime) -> str:
    minutes = int((clock.now() - moment).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    if minutes < 60:
        return f"{minutes} min ago"
    if minutes < 24 * 60:
        return f"{minutes // 60} h ago"
    return day(moment)


def day(moment: date) -> str:
    return f"{moment.day} {moment:%b %Y}"


def words(name: str) -> str:
    return (
        category_name(name) if isinstance(name, Category) else name.replace("_", " ").capitalize()
    )


_templates = Environment(
    loader=PackageLoader("bot.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    account=account, link_to=link_to, pieces=pieces, possible_rulings=possible_rulings, url=url
)
_templates.filters.update(
    ago=ago,
    day=day,
    percent=percent,
    number=lambda value: f"{round(value):,}",
    score=lambda value: f"{value:.2f}",
    words=words,
)


def html(template: str, *, status: int = 200, **values: Any) -> web.Response:
    # A member's text may hold half of a surrogate pair, which UTF-8 cannot.
    body = _templates.get_template(template).render(values).encode(errors="replace")
    return web.Response(body=body, status=status, content_type="text/html", charset="utf-8")


def message_page(heading: str, reason: str, status: int, *, way_back: bool = True) -> web.Response:
    """`reason` may mark code with backticks."""
    return html("message.html", status=status, heading=heading, reason=reason, way_back=way_back)
