"""`/healthz`, and Prometheus metrics that name no community, member or text."""

import asyncio
import ipaddress
import logging
import time
from collections.abc import Sequence
from contextlib import suppress

from aiohttp import web
from async_lru import alru_cache
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import choose_encoder

from bot.domain.step import Step, StepState
from bot.moderation.judge import Judgement
from bot.store import actions
from bot.store.engine import Unavailable
from bot.web.guards import host_name, is_direct, is_proxied
from bot.web.perspective import check_key
from bot.web.site import Site

log = logging.getLogger(__name__)

_PROBE_SECONDS = 5
_LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Health:
    def __init__(self, site: Site) -> None:
        self._site = site
        # Anyone may ask, so all askers share one probe.
        self._can_score = alru_cache(ttl=_PROBE_SECONDS)(self._probe)
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"hatescreen_{name}", meaning, labels, registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"hatescreen_{name}", meaning, registry=registry)

        self._messages = counter("messages", "Messages judged.", "platform", "action")
        self._dropped = counter("messages_dropped", "Messages lost to a full queue.")
        self._dropped_so_far = 0
        self._actions = counter("actions", "Platform calls ended.", "platform", "kind", "state")
        self._failures = counter("action_failures", "Platform calls given up on.")
        self._api = counter("api_requests", "Answers of the scoring API.", "code")
        self._depth = gauge("queue_depth", "Messages waiting to be judged.")
        self._pending = gauge("actions_pending", "Platform calls waiting to be made.")
        self._latency = Histogram(
            "hatescreen_message_latency_seconds",
            "From a message's arrival until its decision is stored.",
            buckets=_LATENCY_BUCKETS,
            registry=registry,
        )

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self._healthz), web.get("/metrics", self._metrics)]

    def count_messages(self, judgements: Sequence[Judgement]) -> None:
        now = time.monotonic()
        for each in judgements:
            self._messages.labels(each.community.id.platform, each.decision.action).inc()
            self._latency.observe(now - each.message.received_at)

    def count_step(self, step: Step, state: StepState) -> None:
        self._actions.labels(step.community.platform, step.kind, state).inc()
        self._failures.inc(state is StepState.FAILED)

    def count_api_answer(self, status: int) -> None:
        self._api.labels(status).inc()

    async def _probe(self) -> bool:
        try:
            async with asyncio.timeout(_PROBE_SECONDS * 2):
                await self._site.moderation.judge.aside(lambda model: model.classify("good game"))
        except Exception:
            log.exception("The health check could not score a text.")
            return False
        return True

    async def _healthz(self, request: web.Request) -> web.Response:
        if await self._can_score():
            return web.Response(text="ok\n")
        return web.Response(status=503, text="Scoring fails. See the log.\n")

    async def _metrics(self, request: web.Request) -> web.Response:
        if not _is_nearby(request):
            check_key(request, self._site.api_key)
        moderation = self._site.moderation
        with suppress(Unavailable):  # The other metrics matter most just then.
            async with moderation.db.read() as conn:
                self._pending.set(await actions.count_pending(conn))
        inbox = moderation.pipeline.inbox
        self._depth.set(len(inbox))
        self._dropped.inc(inbox.dropped_total - self._dropped_so_far)
        self._dropped_so_far = inbox.dropped_total
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(self._registry), headers={"Content-Type": content_type})


def _is_nearby(request: web.Request) -> bool:
    """Whether it comes from this machine or a private network, and not through a proxy."""
    return (
        is_direct(host_name(request))
        and not is_proxied(request)
        and ipaddress.ip_address(request.remote or "").is_private
    )
