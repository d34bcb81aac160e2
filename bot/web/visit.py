"""A signed-in request: who is asking, and what they may see right now."""

import hmac
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from bot import charts
from bot.domain.case import Case, Visibility
from bot.domain.community import Community
from bot.domain.message import CommunityId, Person
from bot.errors import UserError
from bot.store import counters, sign_ins
from bot.web.guards import same_secret
from bot.web.rendering import html
from bot.web.site import COOKIE, SITE, Notice, Site

Fields = TypeVar("Fields", bound=BaseModel)
PageHandler = Callable[["Visit"], Awaitable[web.StreamResponse]]


@dataclass(frozen=True, slots=True)
class Visit:
    request: web.Request
    site: Site
    session: str
    person: Person
    # A moderator's one community. None for the operator, who sees all.
    home: CommunityId | None
    visibility: Visibility | None

    @property
    def csrf(self) -> str:
        return hmac.new(self.session.encode(), b"csrf", "sha256").hexdigest()

    @property
    def communities(self) -> list[Community]:
        known = self.site.moderation.communities
        own = (each for each in known if self.home in (None, each.id))
        return sorted(own, key=lambda each: (each.id.platform, each.name.casefold()))

    @property
    def community(self) -> Community | None:
        """The one asked for, or the only one that there is."""
        own = self.communities
        if asked := self.request.query.get("community"):
            own = [each for each in own if str(each.id) == asked]
            if not own:
                raise web.HTTPNotFound(text="That is not a community that you moderate.")
        return own[0] if len(own) == 1 else None

    async def case(self, case_id: int) -> Case:
        """A case that is hidden from this person looks like one that does not exist."""
        case = await self.site.moderation.files.get(case_id)
        if (
            case is None
            or self.home not in (None, case.community)
            or (self.visibility and not self.visibility.covers(case.place))
        ):
            raise web.HTTPNotFound(text=f"There is no case {case_id} that you can see.")
        return case

    async def channel_names(self, community: CommunityId) -> dict[str, str]:
        async with self.site.moderation.db.read() as conn:
            names = await counters.channel_names(conn, community)
        seen = self.visibility
        return {id: name for id, name in names.items() if not seen or id in seen.channel_ids}

    def page(self, template: str, **values: Any) -> web.Response:
        notices = self.site.notices.pop(self.session, [])
        response = html(template, visit=self, notices=notices, **values)
        charts.preload()  # While this page is being read.
        return response

    def done(self, location: str, text: str, *more: str, link: str | None = None) -> web.Response:
        """Answer a form by sending the browser on, so that reloading repeats nothing."""
        self.site.notices[self.session] = [Notice(text, link), *map(Notice, more)]
        return web.Response(status=303, headers={"Location": location})


def signed_in(handler: PageHandler, *, holds_text: bool = True) -> Handler:
    """Check the session, the moderator's rights as they are now, and a form's CSRF token.

    For figures, which hold no member's text, a check of rights from moments ago will do.
    """

    async def checked(request: web.Request) -> web.StreamResponse:
        visit = await _visit(request, holds_text)
        if request.method == "POST":
            token = (await read_form(request)).get("csrf", "")
            if not same_secret(token, visit.csrf):
                raise web.HTTPForbidden(text="This form is out of date. Reload it and try again.")
        return await handler(visit)

    return checked


def operator_only(handler: PageHandler) -> Handler:
    async def checked(visit: Visit) -> web.StreamResponse:
        if visit.home is not None:
            raise web.HTTPForbidden(text="This page is for the operator, who runs the bot.")
        return await handler(visit)

    return signed_in(checked)


async def _visit(request: web.Request, holds_text: bool) -> Visit:
    site = request.app[SITE]
    session = request.cookies.get(COOKIE, "")
    async with site.moderation.db.read() as conn:
        holder = await sign_ins.find(conn, session, is_link=False)
    if holder is None:
        raise web.HTTPUnauthorized(
            reason="Sign in with a link",
            text="Moderators get one from /dashboard in their Discord server, and the operator "
            "from `hatescreen dashboard`.",
        )
    visibility = None
    if holder.community:
        ask = site.rights.now if holds_text else site.rights.recently
        visibility = await ask(holder.community, holder.person.id)
    return Visit(request, site, session, holder.person, holder.community, visibility)


async def read_form(request: web.Request) -> Any:
    """The fields of a posted form, all of them text."""
    if request.content_type != "application/x-www-form-urlencoded":
        raise web.HTTPUnsupportedMediaType(text="Send this as an ordinary form.")
    try:
        return await request.post()
    except (ValueError, LookupError, web.RequestPayloadError) as error:
        raise UserError("This form is not UTF-8 text. Reload it and try again.") from error


def parse(model: type[Fields], given: Mapping[str, Any]) -> Fields:
    """Check a query or a form, in which a blank field is one that was left out."""
    try:
        return model.model_validate({name: value for name, value in given.items() if value != ""})
    except ValidationError as error:
        problem = error.errors()[0]
        field = f"{problem['loc'][0]}: ".replace("_", " ").capitalize() if problem["loc"] else ""
        raise UserError(f"{field}{problem['msg'].removeprefix('Value error, ')}.") from error
