"""The review queue, the flag log, and their CSV."""

import io
from dataclasses import replace

from aiohttp import web

from bot import clock
from bot.domain.case import Status
from bot.moderation import account
from bot.store import browse
from bot.tables import csv_writer
from bot.web.search import AWAITING, Search, batches, case_filter, find, scope
from bot.web.visit import Visit, parse, signed_in
from classifier.verdict import Action, Category

routes = web.RouteTableDef()

_COUNTED = 1000


@routes.get("/{view:queue|log}")
@signed_in
async def listing(visit: Visit) -> web.Response:
    db = visit.site.moderation.db
    is_queue = visit.request.match_info["view"] == "queue"
    search = parse(Search, visit.request.query)
    wanted = await case_filter(visit, search, is_queue=is_queue)
    page = await find(db, wanted, search)
    waiting = {}
    if is_queue:
        within = scope(visit)
        async with db.read() as conn:
            for status in AWAITING:
                each = replace(within, statuses=(status,))
                waiting[status] = await browse.tally(conn, each, _COUNTED)
    shown = {case.community for case in page.cases} | {wanted.community}
    return visit.page(
        "log.html",
        is_queue=is_queue,
        search=search,
        page=page,
        waiting=waiting,
        channels={id: await visit.channel_names(id) for id in shown if id},
        choices={
            "status": AWAITING if is_queue else Status,
            "action": Action,
            "category": Category,
        },
    )


@routes.get("/{view:queue|log}.csv", allow_head=False)
@signed_in
async def export(visit: Visit) -> web.StreamResponse:
    view = visit.request.match_info["view"]
    search = parse(Search, visit.request.query)
    wanted = await case_filter(visit, search, is_queue=view == "queue")
    response = web.StreamResponse(
        headers={
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": f'attachment; filename="{view}-{clock.now():%Y-%m-%d}.csv"',
        }
    )
    await response.prepare(visit.request)
    buffer = io.StringIO(newline="")
    write = csv_writer(buffer, account.EXPORT_COLUMNS)
    try:
        async for page in batches(visit.site.moderation.db, wanted):
            for case in filter(search.matches, page.cases):
                write(account.as_record(case))
            await response.write(buffer.getvalue().encode(errors="backslashreplace"))
            buffer.seek(0)
            buffer.truncate()
    except ConnectionResetError:
        pass  # The download was cancelled.
    return response
