"""The scoring API, the health check and the metrics."""

import asyncio
import json
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families

from bot.moderation.platform import Refused
from bot.store.engine import Unavailable
from bot.web import scoring
from bot.web.guards import MAX_BODY_BYTES
from tests.bot.harness import message
from tests.support import HATEFUL, ScriptedClassifier, eventually

PATH = "/v1alpha1/comments:analyze"


@pytest.fixture
async def client(web):
    return await web.stranger()


@pytest.fixture
def analyze(web, client):
    async def call(text="hello", *, key=web.key, body=None, headers=None, **fields):
        asked = {"comment": {"text": text}, "requestedAttributes": {"TOXICITY": {}}, **fields}
        data = json.dumps(asked) if body is None else body
        response = await client.send("POST", PATH, params={"key": key}, data=data, headers=headers)
        answer = json.loads(response.page)
        assert answer.get("error", {"code": 200})["code"] == response.status
        return answer

    return call


async def test_scores_come_in_perspectives_shape_and_nothing_is_stored(analyze, core):
    text = f"shit, {HATEFUL} 😀"
    attributes = {"IDENTITY_ATTACK": {}, "TOXICITY": {"scoreType": "PROBABILITY"}, "PROFANITY": {}}
    options = {"languages": ["en-GB"], "doNotStore": False, "clientToken": "t", "sessionId": "s"}
    answer = await analyze(text, requestedAttributes=attributes, **options)

    def scored(value):
        score = {"value": value, "type": "PROBABILITY"}
        spans = [{"begin": 0, "end": len(text) + 1, "score": score}]
        return {"summaryScore": score, "spanScores": spans}

    scores = {"IDENTITY_ATTACK": scored(0.97), "TOXICITY": scored(0.05), "PROFANITY": scored(1)}
    assert answer == {"attributeScores": scores, "languages": ["en"], "clientToken": "t"}
    await core.settle()
    assert not await core.cases()


async def test_scores_under_their_threshold_and_dropped_attributes_are_left_out(analyze):
    asked = {
        "comment": {"text": "you nitwit"},
        "requested_attributes": {
            "TOXICITY": {"score_threshold": 0.9},
            "IDENTITY_ATTACK": {"score_threshold": 0.9},
            "THREAT": {},
        },
        "drop_unsupported_attributes": True,
    }
    assert list((await analyze(body=json.dumps(asked)))["attributeScores"]) == ["TOXICITY"]


async def test_bad_requests_get_googles_error_with_the_cause(analyze, client):
    async def endless():
        for _ in range(300):
            yield b" " * 1024

    for asked, code, cause in [
        ({"requestedAttributes": {"TOXICITY": {}, "SEVERE_TOXICITY": {}}}, 400, "SEVERE_TOXICITY"),
        ({"requestedAttributes": {}}, 400, "requestedAttributes"),
        ({"requestedAttributes": {"TOXICITY": {"scoreType": "RAW"}}}, 400, "scoreType"),
        ({"languages": ["en", "fr"]}, 400, "languages: fr"),
        ({"language": "fr"}, 400, "language: Unknown field"),
        ({"comment": {"text": "<b>hi</b>", "type": "HTML"}}, 400, "comment.type"),
        ({"text": ""}, 400, "comment.text"),
        ({"text": 7}, 400, "comment.text"),
        ({"text": "é" * 10_241}, 400, "20,480"),
        ({"text": "\ud83d"}, 400, "JSON"),
        ({"body": "{"}, 400, "JSON"),
        ({"body": b"\xff"}, 400, "JSON"),
        ({"body": "[" * 100_000}, 400, "JSON"),
        ({"body": "[]"}, 400, "object"),
        ({"body": "{}", "headers": {"Content-Encoding": "gzip"}}, 400, "read"),
        ({"body": " " * (MAX_BODY_BYTES + 1)}, 413, "limit"),
        ({"body": endless()}, 413, "size"),
    ]:
        error = (await analyze(**asked))["error"]
        assert (error["code"], error["status"]) == (code, "INVALID_ARGUMENT"), asked
        assert cause in error["message"]
    for path, status in ((PATH, 405), ("/v1alpha1/comments:suggestscore", 404)):
        assert json.loads((await client.get(path)).page)["error"]["code"] == status


async def test_the_key(web, analyze):
    assert (await analyze(key=""))["error"]["status"] == "UNAUTHENTICATED"
    assert (await analyze(key="wröng"))["error"]["status"] == "PERMISSION_DENIED"
    for headers in ({"X-Goog-Api-Key": web.key}, {"Authorization": f"Bearer {web.key}"}):
        assert "error" not in await analyze(key="", headers={"Host": "bot:8080", **headers})

    await web.start(api_key=None)
    off = await (await web.stranger()).send("POST", PATH, params={"key": ""}, json={})
    assert off.status == 403 and "HATESCREEN_API_KEY" in off.page


async def test_discovery_keeps_a_client_on_the_way_it_came(web, client):
    async def root(**headers):
        response = await client.send("GET", "/$discovery/rest", headers=headers)
        return json.loads(response.page)["rootUrl"]

    assert await root() == str(web.server.make_url("/"))
    assert await root(Host="mod.test") == await root(Forwarded="for=_a") == "https://mod.test/"


class Stuck(ScriptedClassifier):
    """Holds each text that starts with "slow" until it is let go."""

    def __init__(self):
        self.go = threading.Event()
        self.seen = []

    def classify(self, text):
        self.seen.append(text)
        if text.startswith("slow"):
            assert self.go.wait(30)
        return super().classify(text)


async def test_a_flood_is_refused_and_holds_up_nobody_else(analyze, core, monkeypatch):
    monkeypatch.setattr(scoring, "MAX_WAITING", 5)
    monkeypatch.setattr(scoring, "BATCH_CHARS", 1)
    model = core.moderation.judge.classifier = Stuck()
    flood = [asyncio.create_task(analyze(f"slow {number}")) for number in range(8)]
    try:
        await eventually(lambda: sum(call.done() for call in flood) == 3)
        core.submit(message(HATEFUL))
        await eventually(lambda: core.platform.deleted)
        hatecheck = asyncio.create_task(core.moderation.judge.aside(lambda m: m.classify("mine")))
        await asyncio.sleep(0)
    finally:
        model.go.set()
    answers = await asyncio.gather(*flood)
    await hatecheck
    assert [a["error"]["status"] for a in answers if "error" in a] == ["RESOURCE_EXHAUSTED"] * 3
    assert [text for text in model.seen if text != HATEFUL].index("mine") == 1

    monkeypatch.setattr(scoring, "MAX_BACKLOG", -1)
    assert (await analyze())["error"]["code"] == 429


async def test_texts_that_wait_share_a_batch_and_each_gets_its_own_answer(core):
    batches = []

    class Fussy(ScriptedClassifier):
        def classify_many(self, texts):
            batches.append(len(texts))
            if "odd" in texts:
                raise ValueError("odd")
            return super().classify_many(texts)

    core.moderation.judge.classifier = Fussy()
    turnstile = scoring.Turnstile(core.moderation)
    texts = ["score:0.1", "gives up", "score:0.2", "x" * scoring.BATCH_CHARS, "odd", "score:0.3"]
    calls = [asyncio.create_task(turnstile.classify(text)) for text in texts]
    await asyncio.sleep(0)
    calls[1].cancel()
    answers = await asyncio.gather(*calls, return_exceptions=True)
    assert [answers[at].hate for at in (0, 2, 5)] == [0.1, 0.2, 0.3]
    assert isinstance(answers[4], ValueError)
    assert batches == [4, 2, 1, 1]


async def test_without_the_database_pages_say_so_and_the_rest_works(web, analyze, monkeypatch):
    def read():
        raise Unavailable("The disk is full.")

    operator = await web.operator()
    monkeypatch.setattr(web.core.db, "read", read)
    page = await operator.get("/queue")
    assert page.status == 503 and "The disk is full." in page.page
    assert (await operator.get("/metrics")).status == 200
    assert "error" not in await analyze()


async def test_health_follows_whether_scoring_works(web, client, core):
    assert (await client.send("GET", "/healthz", headers={"Host": "bot"})).status == 200
    core.moderation.judge.classifier = None
    await web.start()
    assert (await (await web.stranger()).get("/healthz")).status == 503


async def test_metrics(web, client, core, analyze):
    core.platform.failures["delete"].append(Refused("no permission"))
    await core.post("hello")
    await core.post(HATEFUL)
    await analyze(key="wrong")
    values = {
        (sample.name.removeprefix("hatescreen_"), *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families((await client.get("/metrics")).page)
        for sample in family.samples
    }
    assert values["messages_total", "delete", "discord"] == 1
    assert values["actions_total", "delete", "discord", "failed"] == 1
    assert values["api_requests_total", "403"] == values["action_failures_total",] == 1
    assert values["message_latency_seconds_count",] == 2
    assert values["queue_depth",] == values["messages_dropped_total",] == 0

    for proxied in ({"Host": "mod.test"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert (await client.send("GET", "/metrics", headers=proxied)).status == 401
        keyed = {"Authorization": f"Bearer {web.key}", **proxied}
        assert (await client.send("GET", "/metrics", headers=keyed)).status == 200
