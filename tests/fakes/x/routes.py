"""Each endpoint: who may call it, how often, with what, and what it does."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from aiohttp import web

from .posts import FIELDS
from .queries import BadQuery, compile_query

APP, USER = {"app"}, {"user"}
_PAGING = {"tweet.fields", "max_results", "since_id", "until_id", "start_time", "end_time"}


class Refusal(Exception):
    def __init__(self, status, detail, **more):
        super().__init__(detail)
        self.status = status
        self.body = {"title": "Refused", "detail": detail, "status": status, **more}


def _fields(request):
    fields = set(filter(None, request.query.get("tweet.fields", "").split(",")))
    if fields - FIELDS:
        raise Refusal(400, f"unknown tweet.fields {fields - FIELDS}")
    return fields


async def stream(x, request, body):
    fields = _fields(request)
    if x.stream or x.has_stale_connection:
        raise Refusal(429, "At the connection limit.", connection_issue="TooManyConnections")
    if not x.rules:
        raise Refusal(409, "You must define rules before connecting.")
    response = web.StreamResponse()
    await response.prepare(request)
    lines = asyncio.Queue()
    x.stream, x.stream_fields = lines, fields
    try:
        while isinstance(line := await lines.get(), bytes):
            await response.write(line)
        if line == "abort":
            request.transport.close()
    except ConnectionError:
        pass
    finally:
        if x.stream is lines:
            x.stream = None
    return response


async def end_connections(x, request, body):
    x.has_stale_connection = False
    x.drop()
    return {"data": {"killed_connections": True}}


async def get_rules(x, request, body):
    found = {"data": list(x.rules.values())} if x.rules else {}
    return {**found, "meta": {"result_count": len(x.rules)}}


async def change_rules(x, request, body):
    if request.query.get("dry_run", "false") not in ("true", "false"):
        raise Refusal(400, "dry_run must be true or false")
    if "delete" in body:
        for id in body["delete"]["ids"]:
            del x.rules[id]
        return {"meta": {"summary": {"deleted": len(body["delete"]["ids"])}}}
    present = {rule["value"] for rule in x.rules.values()}
    errors = []
    for value in (rule["value"] for rule in body["add"]):
        try:
            compile_query(value)
            if len(value) > 1024:
                raise BadQuery("the rule is longer than 1024 characters")
        except BadQuery as error:
            errors.append({"value": value, "title": "UnprocessableEntity", "details": [str(error)]})
        if value in present:
            errors.append({"value": value, "title": "DuplicateRule"})
    if errors:
        # One bad rule keeps the others of its request from being made.
        return {"errors": errors, "meta": {"summary": {"created": 0}}}
    if request.query.get("dry_run") != "true":
        for rule in body["add"]:
            x.add_rule(**rule)
    return {"data": body["add"], "meta": {"summary": {"created": len(body["add"])}}}


def _page(x, request, matches, smallest, token_name, meter):
    query, fields = request.query, _fields(request)
    size = int(query.get("max_results", 10))
    if not smallest <= size <= 100:
        raise Refusal(400, f"max_results must be between {smallest} and 100")
    if {"since_id", "until_id"} & set(query) and {"start_time", "end_time"} & set(query):
        raise Refusal(400, "since_id and until_id cannot be used with start_time or end_time")
    after, before = int(query.get("since_id", 0)), int(query.get("until_id", 1 << 63))
    if after >= before:
        raise Refusal(400, "since_id must be less than until_id")
    before = int(query.get(token_name, before))
    start = datetime.fromisoformat(query.get("start_time", "2006-01-01T00:00:00Z"))
    end = datetime.fromisoformat(query.get("end_time", "2200-01-01T00:00:00Z"))
    found = [
        post
        for post in reversed(x.posts.values())
        if after < int(post.id) < before
        and start <= post.created_at < end
        and post.id == post.history[-1]
        and matches(post)
    ]
    page = found[:size]
    x.billed[meter] += len(page)
    meta = {"result_count": len(page)} | ({"next_token": page[-1].id} if found[size:] else {})
    return {"meta": meta} | ({"data": [post.as_json(fields) for post in page]} if page else {})


async def search(x, request, body):
    week_ago = x.now() - timedelta(days=7)
    if (since := x.posts.get(request.query.get("since_id"))) and since.created_at < week_ago:
        raise Refusal(400, "since_id must be from the last seven days")
    if "start_time" in request.query:
        start = datetime.fromisoformat(request.query["start_time"])
        if not week_ago <= start <= x.now() - timedelta(seconds=10):
            raise Refusal(400, "start_time must be 10 seconds to 7 days ago")
    if len(request.query["query"]) > 512:
        raise Refusal(400, "the query is longer than 512 characters")
    try:
        matches = compile_query(request.query["query"])
    except BadQuery as error:
        raise Refusal(400, str(error)) from error
    return _page(x, request, matches, 10, "next_token", "posts")


async def mentions(x, request, body):
    user = request.match_info["user"]
    is_own = request.headers["Authorization"].startswith("OAuth") and user == x.account_id
    meter = "mentions" if is_own else "posts"
    return _page(x, request, lambda post: user in post.mentions, 5, "pagination_token", meter)


def _post(x, id):
    if id not in x.posts:
        raise Refusal(404, "No such post.")
    return x.posts[id]


async def hide(x, request, body):
    post = _post(x, request.match_info["post"])
    if post.parent is None or post.root.author != x.account_id:
        raise Refusal(403, "You can hide replies only in conversations that you started.")
    (x.hidden.add if body["hidden"] else x.hidden.discard)(post.id)
    return {"data": {"hidden": body["hidden"]}}


def _own(x, request):
    if request.match_info["user"] != x.account_id:
        raise Refusal(403, "The ID must be the authenticated user's.")


async def mute(x, request, body):
    _own(x, request)
    x.muted.add(body["target_user_id"])
    return {"data": {"muting": True}}


async def unmute(x, request, body):
    _own(x, request)
    x.muted.discard(request.match_info["target"])
    return {"data": {"muting": False}}


async def get_user(x, request, body):
    id = request.match_info["user"]
    x.billed["users"] += 1
    user = {"id": id, "name": "Someone", "username": f"someone{id}"}
    if "connection_status" in request.query.get("user.fields", "") and id in x.muted:
        user["connection_status"] = ["muting"]
    return {"data": user}


async def create_post(x, request, body):
    parent = _post(x, body["reply"]["in_reply_to_tweet_id"])
    if x.account_id not in parent.mentions:
        raise Refusal(403, "You can reply only if the author has mentioned you.")
    if len(body["text"]) > 280 or any(post.text == body["text"] for post in x.own_replies):
        raise Refusal(403, "The text is too long, or a duplicate.")
    post = x.post(body["text"], author=x.account_id, parent=parent)
    return {"data": {"id": post.id, "text": post.text}}


async def delete_post(x, request, body):
    if _post(x, request.match_info["post"]).author != x.account_id:
        raise Refusal(403, "You can delete only your own posts.")
    del x.posts[request.match_info["post"]]
    return {"data": {"deleted": True}}


class Route(NamedTuple):
    handler: Callable
    method: str
    path: str
    callers: set
    # Calls in 15 minutes.
    limit: int
    parameters: frozenset = frozenset()


_STREAM = "/2/tweets/search/stream"
ROUTES = {
    route.handler.__name__: route
    for route in (
        Route(stream, "GET", _STREAM, APP, 50, {"tweet.fields"}),
        Route(end_connections, "DELETE", "/2/connections/all", APP, 25),
        Route(get_rules, "GET", f"{_STREAM}/rules", APP, 450),
        Route(change_rules, "POST", f"{_STREAM}/rules", APP, 100, {"dry_run"}),
        Route(
            *(search, "GET", "/2/tweets/search/recent", APP | USER, 450),
            _PAGING | {"query", "next_token"},
        ),
        Route(
            *(mentions, "GET", "/2/users/{user}/mentions", APP | USER, 450),
            _PAGING | {"pagination_token"},
        ),
        Route(hide, "PUT", "/2/tweets/{post}/hidden", USER, 50),
        Route(mute, "POST", "/2/users/{user}/muting", USER, 50),
        Route(unmute, "DELETE", "/2/users/{user}/muting/{target}", USER, 50),
        Route(get_user, "GET", "/2/users/{user}", APP | USER, 900, {"user.fields"}),
        Route(create_post, "POST", "/2/tweets", USER, 100),
        Route(delete_post, "DELETE", "/2/tweets/{post}", USER, 50),
    )
}
