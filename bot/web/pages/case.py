"""One case, and rulings on one or many."""

from typing import Annotated

from aiohttp import web
from pydantic import BaseModel, Field

from bot.domain.case import Ruling
from bot.errors import UserError
from bot.moderation import account
from bot.store import browse
from bot.store.cases import CaseFilter
from bot.store.columns import member_key
from bot.web.figures import FIGURES
from bot.web.search import PAGE_SIZE
from bot.web.visit import Visit, parse, read_form, signed_in

routes = web.RouteTableDef()

_CASE = r"/cases/{id:[0-9]{1,18}}"
_OTHERS_SHOWN = 5


class _Rulings(BaseModel):
    ruling: Ruling
    # Each is a case's number, and its revision as the moderator saw it.
    cases: list[Annotated[str, Field(pattern=r"^[0-9]{1,18}:[0-9]{1,9}$")]] = Field(
        min_length=1, max_length=PAGE_SIZE
    )
    back: str = Field(default="/queue", pattern=r"^/(queue|log|cases/[0-9]+)([?#][!-~]*)?$")


@routes.get(_CASE)
@signed_in
async def show(visit: Visit) -> web.Response:
    moderation = visit.site.moderation
    file = await moderation.files.open(await visit.case(int(visit.request.match_info["id"])))
    case = file.case
    others = []
    if case.author:
        key = member_key(case.community.platform, case.author.id)
        async with moderation.db.read() as conn:
            theirs = CaseFilter(case.community, visit.visibility, key)
            page = await browse.page(conn, theirs, _OTHERS_SHOWN + 1)
        others = [each for each in page.cases if each.id != case.id][:_OTHERS_SHOWN]
    return visit.page(
        "case.html",
        file=file,
        case=case,
        others=others,
        channels={case.community: await visit.channel_names(case.community)},
    )


@routes.post("/rulings")
@signed_in
async def rule(visit: Visit) -> web.Response:
    form = await read_form(visit.request)
    asked = parse(_Rulings, {**form, "cases": form.getall("case", [])})
    seen = {int(id): int(revision) for id, revision in (each.split(":") for each in asked.cases)}
    cases = {case_id: await visit.case(case_id) for case_id in seen}
    ruled, refusals = [], []
    for case_id, revision in seen.items():
        try:
            await visit.site.moderation.reviews.rule(case_id, revision, asked.ruling, visit.person)
            ruled.append(case_id)
        except UserError as error:
            refusals.append(str(error))
    if not ruled:
        raise web.HTTPConflict(reason="Nothing was changed", text=" ".join(refusals))
    visit.request.app[FIGURES].forget()
    subject = f"Case {ruled[0]}" if len(ruled) == 1 else f"{len(ruled)} cases"
    name = account.ruling_name(asked.ruling, cases[ruled[0]]).lower()
    outcome = f"{subject} {asked.ruling.status}: {name}."
    page = f"/cases/{ruled[0]}"
    link = page if len(ruled) == 1 and asked.back != page else None
    return visit.done(asked.back, outcome, *refusals, link=link)


@routes.post(_CASE + "/restore")
@signed_in
async def restore(visit: Visit) -> web.Response:
    case = await visit.case(int(visit.request.match_info["id"]))
    await visit.site.moderation.reviews.restore(case.id)
    return visit.done(f"/cases/{case.id}", "The message is being brought back.")
