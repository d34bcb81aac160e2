"""The operator's page: models, X's spend, and writing training examples."""

import asyncio
from typing import Literal

from aiohttp import web
from pydantic import BaseModel

from bot.errors import UserError
from bot.models import add_example, list_models, rollback
from bot.store.x import spend_today
from bot.web.visit import Visit, operator_only, parse, read_form
from classifier import BundleError

routes = web.RouteTableDef()


class _Example(BaseModel):
    text: str = ""
    label: Literal["hate", "not_hate"]


class _Rollback(BaseModel):
    model: str


@routes.get("/operator")
@operator_only
async def show(visit: Visit) -> web.Response:
    config = visit.site.config
    try:
        models = await asyncio.to_thread(list_models, config)
    except BundleError as error:
        raise UserError(str(error)) from error
    spend = None
    if any(each.id.platform == "x" for each in visit.communities):
        async with visit.site.moderation.db.read() as conn:
            spend = await spend_today(conn, config.x)
    return visit.page("operator.html", models=models, spend=spend)


@routes.post("/operator/rollback")
@operator_only
async def roll_back(visit: Visit) -> web.Response:
    seen = parse(_Rollback, await read_form(visit.request)).model
    return visit.done("/operator", await asyncio.to_thread(rollback, visit.site.config, seen))


@routes.post("/operator/examples")
@operator_only
async def write_example(visit: Visit) -> web.Response:
    example = parse(_Example, await read_form(visit.request))
    text, is_hate = example.text.replace("\r\n", "\n"), example.label == "hate"
    await asyncio.to_thread(add_example, visit.site.config.data_dir, text, is_hate)
    return visit.done("/operator#examples", "Example saved. The next retraining learns from it.")
