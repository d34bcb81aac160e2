"""`POST /v1alpha1/comments:analyze`, in the format of Google's Perspective API. Stores nothing."""

from collections.abc import Callable
from typing import Any, Literal

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic.alias_generators import to_camel

from bot.web.guards import check_size, is_proxied, same_secret
from bot.web.scoring import Turnstile
from bot.web.site import SITE, Site
from classifier.verdict import Verdict

PREFIX = "/v1alpha1/"
ATTRIBUTES: dict[str, Callable[[Verdict], float]] = {
    "IDENTITY_ATTACK": lambda verdict: verdict.hate,
    "TOXICITY": lambda verdict: verdict.offensive,
    "PROFANITY": lambda verdict: float(verdict.profane),
}
_OFF = "No key is set, so this is off. Set HATESCREEN_API_KEY and restart the bot."
_STATUS_NAMES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    405: "UNIMPLEMENTED",
    429: "RESOURCE_EXHAUSTED",
}


class _Fields(BaseModel):
    """Like Google, takes camelCase or snake_case names, and refuses unknown ones."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, extra="forbid")


class _Comment(_Fields):
    text: str = Field(min_length=1)
    type: Literal["PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"] | None = None


class _Attribute(_Fields):
    score_type: Literal["PROBABILITY", "SCORE_TYPE_UNSPECIFIED"] | None = None
    score_threshold: float | None = Field(default=None, allow_inf_nan=False)


class _Request(_Fields):
    comment: _Comment
    requested_attributes: dict[str, _Attribute | None] = Field(min_length=1)
    languages: list[str] | None = None
    client_token: str | None = None
    drop_unsupported_attributes: bool | None = None
    # These change nothing here.
    span_annotations: bool | None = None
    do_not_store: bool | None = None
    session_id: str | None = None
    community_id: str | None = None
    context: dict[str, Any] | None = None

    @field_validator("languages", mode="before")
    @classmethod
    def _one_or_many(cls, languages: object) -> object:
        return [languages] if isinstance(languages, str) else languages


def application(site: Site, count: Callable[[int], None]) -> web.Application:
    """`count` is told each answer's status."""
    turnstile = Turnstile(site.moderation)

    @web.middleware
    async def google_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            response = await handler(request)
        except web.HTTPClientError as error:
            response = _error(error, is_misrouted=error is request.match_info.http_exception)
        count(response.status)
        return response

    async def analyze(request: web.Request) -> web.Response:
        check_key(request, site.api_key)
        check_size(request)
        try:
            asked = _parse(await request.read())
        except web.RequestPayloadError as error:
            raise web.HTTPBadRequest(text="Cannot read the body. Check its encoding.") from error
        return web.json_response(_answer(asked, await turnstile.classify(asked.comment.text)))

    app = web.Application(middlewares=[google_errors])
    app.router.add_post("/comments:analyze", analyze)
    return app


async def discovery(request: web.Request) -> web.Response:
    """What Google's client libraries read before their first call."""
    site = request.app[SITE]
    if site.api_key is None:
        return _error(web.HTTPForbidden(text=_OFF))
    # A client that came through the proxy must go on doing so, or its key would travel unencrypted.
    root, public = f"http://{request.host}", site.config.web.public_url
    if public and (is_proxied(request) or public.endswith(f"//{request.host}")):
        root = public
    analyze = {
        "id": "commentanalyzer.comments.analyze",
        "httpMethod": "POST",
        "path": f"{PREFIX[1:]}comments:analyze",
        "request": {"$ref": "Object"},
        "response": {"$ref": "Object"},
    }
    return web.json_response(
        {
            "name": "commentanalyzer",
            "version": PREFIX.strip("/"),
            "rootUrl": f"{root}/",
            "servicePath": "",
            "schemas": {"Object": {"id": "Object", "type": "object", "properties": {}}},
            "resources": {"comments": {"methods": {"analyze": analyze}}},
        }
    )


def check_key(request: web.Request, expected: str | None) -> None:
    if expected is None:
        raise web.HTTPForbidden(text=_OFF)
    given = (
        request.query.get("key")
        or request.headers.get("X-Goog-Api-Key")
        or request.headers.get("Authorization", "").removeprefix("Bearer ")
    )
    if not given:
        raise web.HTTPUnauthorized(text="The API key is missing. Add ?key=KEY to the address.")
    if not same_secret(given, expected):
        raise web.HTTPForbidden(text="API key not valid. Pass the value of HATESCREEN_API_KEY.")


def _parse(body: bytes) -> _Request:
    try:
        asked = _Request.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "Request body"
        cause = "Unknown field" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise web.HTTPBadRequest(text=f"{field}: {cause}.") from error
    unknown = [name for name in asked.requested_attributes if name not in ATTRIBUTES]
    if unknown and not asked.drop_unsupported_attributes:
        raise web.HTTPBadRequest(
            text=f"Unknown requested attribute: {', '.join(unknown)}. "
            f"This server scores {', '.join(ATTRIBUTES)}."
        )
    if foreign := [tag for tag in asked.languages or () if tag.lower().split("-")[0] != "en"]:
        raise web.HTTPBadRequest(
            text=f"This server does not support request languages: {', '.join(foreign)}. "
            "It scores English (en) only."
        )
    return asked


def _answer(asked: _Request, verdict: Verdict) -> dict[str, Any]:
    # Google counts offsets in UTF-16 code units.
    end = len(asked.comment.text.encode("utf-16-le")) // 2
    scores = {}
    for name, options in asked.requested_attributes.items():
        if name not in ATTRIBUTES:
            continue
        value = ATTRIBUTES[name](verdict)
        if value >= ((options and options.score_threshold) or 0):
            score = {"value": value, "type": "PROBABILITY"}
            spans = [{"begin": 0, "end": end, "score": score}]
            scores[name] = {"summaryScore": score, "spanScores": spans}
    token = {"clientToken": asked.client_token} if asked.client_token else {}
    return {"attributeScores": scores, "languages": ["en"], **token}


def _error(error: web.HTTPClientError, *, is_misrouted: bool = False) -> web.Response:
    message = f"This server has only POST {PREFIX}comments:analyze." if is_misrouted else error.text
    name = _STATUS_NAMES.get(error.status, "INVALID_ARGUMENT")
    response = web.json_response(
        {"error": {"code": error.status, "message": message, "status": name}},
        status=error.status,
        headers={k: error.headers[k] for k in ("Allow", "Retry-After") if k in error.headers},
    )
    if isinstance(error.__cause__, web.RequestPayloadError):
        response.force_close()  # Nothing after a broken body can be read either.
    return response
