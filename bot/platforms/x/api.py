"""tweepy's REST clients, over a transport of our own.

tweepy's signs every request for api.twitter.com, logs its headers, opens a session with no
timeout for each, and fails to parse an error page.
"""

import json as json_module
import logging
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
from oauthlib import oauth1
from tweepy.asynchronous import AsyncClient, AsyncStreamingClient
from yarl import URL

from bot import clock
from bot.platforms.x.failures import XError, cause_in
from bot.platforms.x.keys import Keys

TIMEOUT_SECONDS = 30
_RATE_WINDOW_SECONDS = 15 * 60

# It logs the keys that it signs with.
logging.getLogger("oauthlib.oauth1.rfc5849").addFilter(lambda record: False)


class Api:
    """Calls on `rest` and `rules` return X's JSON object, or raise XError."""

    def __init__(self, url: str, keys: Keys, session: aiohttp.ClientSession) -> None:
        self.url = url
        self.keys = keys
        self.rest = AsyncClient(keys.bearer, *keys.user, return_type=dict)
        self.rules = AsyncStreamingClient(keys.bearer, return_type=dict)
        self.rest.request = self.rules.request = self._request
        self._session = session
        self._limited_until: dict[str, float] = {}

    async def _request(
        self,
        method: str,
        route: str,
        params: Mapping[str, Any],
        json: object = None,
        user_auth: bool = False,
    ) -> aiohttp.ClientResponse:
        endpoint = f"{method} {re.sub('[0-9]+', '', route)}"
        if (wait := self._limited_until.get(endpoint, 0) - clock.now().timestamp()) > 0:
            raise XError("the rate limit is used up", 429, wait=wait)
        url = f"{self.url}{route}?{urlencode(params, quote_via=quote)}".removesuffix("?")
        headers = {"User-Agent": self.rest.user_agent}
        if user_auth:
            headers |= oauth1.Client(*self.keys.user).sign(url, method)[1]
        else:
            headers["Authorization"] = f"Bearer {self.keys.bearer}"
        try:
            async with self._session.request(
                method, URL(url, encoded=True), json=json, headers=headers, allow_redirects=False
            ) as response:
                if response.status == 429 or response.headers.get("x-rate-limit-remaining") == "0":
                    self._limited_until[endpoint] = clock.now().timestamp() + _until_reset(response)
                if not 200 <= response.status < 300:
                    raise await self.refusal(response, as_user=user_auth)
                if not isinstance(await response.json(), dict):
                    raise ValueError("the answer is no JSON object")
                return response
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            # aiohttp's own errors carry the request's headers.
            raise XError(f"no proper answer from {self.url}: {type(error).__name__}") from None

    async def refusal(self, response: aiohttp.ClientResponse, *, as_user: bool = False) -> XError:
        cause = ""
        with suppress(aiohttp.ClientError, TimeoutError, ValueError):
            cause = cause_in(json_module.loads(await response.read()))
        cause = self.keys.hidden_in(cause or response.reason or "no reason given")
        wait = _until_reset(response) if response.status == 429 else 0
        return XError(cause, response.status, wait=wait, as_user=as_user)


def _until_reset(response: aiohttp.ClientResponse) -> float:
    # X sends the reset time with every answer, even while requests remain.
    reset = response.headers.get("x-rate-limit-reset", "")
    if not reset.isdecimal() or response.headers.get("x-rate-limit-remaining", "0") != "0":
        return 60
    return min(max(int(reset) - clock.now().timestamp(), 0), _RATE_WINDOW_SECONDS) + 1


@asynccontextmanager
async def open_api(url: str, keys: Keys) -> AsyncIterator[Api]:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS)) as session:
        yield Api(url, keys, session)
