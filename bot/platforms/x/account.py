"""What the bot does as the operator's account, and the undoing of it."""

import asyncio
import logging
from collections.abc import Awaitable
from datetime import date, datetime
from typing import Any

from bot import clock
from bot.config.x import Prices
from bot.moderation.platform import Refused, TryLater
from bot.platforms.x.api import Api
from bot.platforms.x.failures import XError, cause_in
from bot.platforms.x.intake import FEED
from bot.platforms.x.ledger import Ledger
from bot.store import x as store
from bot.store.engine import Database

log = logging.getLogger(__name__)

# X refuses a post that repeats an earlier one, which the case's number prevents.
WARNING = (
    "Automated notice {case_id}: this reply may break our rule against hate. "
    "Please keep it respectful. Reply STOP to get no more of these."
)
_OPERATOR_WAIT_SECONDS = 300


class Account:
    """Every method raises what a `Platform` may."""

    def __init__(self, api: Api, db: Database, ledger: Ledger, prices: Prices) -> None:
        self._rest = api.rest
        self._db = db
        self._ledger = ledger
        self._prices = prices
        # Steps and `undo_what_is_due` both read a mute or a warning, call X, then write.
        self._lock = asyncio.Lock()
        # By case. X can bill a refusal, so an undoing that it refuses is tried once a day.
        self._refused_on: dict[int, date] = {}

    async def hide(self, post_id: str) -> None:
        await self._call(self._rest.hide_reply(post_id), self._prices.hide)

    async def unhide(self, post_id: str) -> None:
        await self._call(self._rest.unhide_reply(post_id), self._prices.hide)

    async def mute(self, case_id: int, user_id: str, until: datetime) -> None:
        async with self._lock:
            async with self._db.read() as conn:
                is_ours = bool(await store.cases_muting(conn, user_id))
            if not is_ours and await self._is_muted(user_id):
                raise Refused("the account's owner has muted them already")
            # Written first, so that no crash leaves a mute that nothing will end.
            async with self._db.write([FEED]) as conn:
                await store.add_mute(conn, case_id, user_id, until)
            try:
                await self._call(self._rest.mute(user_id), self._prices.mute)
            except Refused:
                if not is_ours:
                    async with self._db.write([FEED]) as conn:
                        await store.drop_mute(conn, case_id)
                raise

    async def end_mute(self, case_id: int) -> None:
        """They stay muted while another case's mute runs."""
        async with self._lock:
            async with self._db.read() as conn:
                if (user_id := await store.muted_by(conn, case_id)) is None:
                    return
                is_last = await store.cases_muting(conn, user_id) == {case_id}
            if is_last:
                await self._call(self._rest.unmute(user_id), self._prices.unmute)
            async with self._db.write([FEED]) as conn:
                await store.drop_mute(conn, case_id)

    async def warn(self, case_id: int, post_id: str, user_id: str) -> None:
        async with self._lock:
            async with self._db.read() as conn:
                if await store.warning_on(conn, case_id):
                    return
                if await store.has_opted_out(conn, user_id):
                    raise Refused("they have asked for no automated replies")
            text = WARNING.format(case_id=case_id)
            reply = self._rest.create_tweet(text=text, in_reply_to_tweet_id=post_id)
            if not (posted := await self._call(reply, self._prices.reply)):
                raise Refused("their post is gone")
            async with self._db.write([FEED]) as conn:
                await store.add_warning(conn, case_id, posted["id"])

    async def withdraw_warning(self, case_id: int) -> None:
        async with self._lock:
            async with self._db.read() as conn:
                if (post_id := await store.warning_on(conn, case_id)) is None:
                    return
            await self._call(self._rest.delete_tweet(post_id), self._prices.reply)
            async with self._db.write([FEED]) as conn:
                await store.drop_warning(conn, case_id)

    async def undo_what_is_due(self) -> None:
        """End mutes that have run out, and cover for overturns made after a case has expired."""
        async with self._db.read() as conn:
            due = [(self.end_mute, id) for id in await store.mutes_to_end(conn)]
            due += [(self.withdraw_warning, id) for id in await store.warnings_to_withdraw(conn)]
        today = clock.now().date()
        for undo, case_id in [each for each in due if self._refused_on.get(each[1]) != today]:
            try:
                await undo(case_id)
            except (TryLater, XError) as error:
                log.info("X: undoing case %d's mute or warning must wait: %s.", case_id, error)
                return
            except Refused as error:
                self._refused_on[case_id] = today
                log.warning("X: case %d's mute or warning stays for today: %s.", case_id, error)

    async def _is_muted(self, user_id: str) -> bool:
        lookup = self._rest.get_user(id=user_id, user_fields=["connection_status"], user_auth=True)
        if not (user := await self._call(lookup, self._prices.user)):
            raise Refused("their account is gone")
        return "muting" in user.get("connection_status", ())

    async def _call(self, call: Awaitable[dict[str, Any]], price: float) -> dict[str, Any] | None:
        """The answer's data, or None if the post or user is gone."""
        try:
            answer = await call
        except XError as error:
            if error.status == 404:
                return None
            if error.status == 429:
                raise TryLater("X's rate limit is used up", error.wait) from None
            if error.status in (401, 402):
                log.error("X refused an action (%s). %s.", error, error.advice)
                raise TryLater(f"{error}. {error.advice}", _OPERATOR_WAIT_SECONDS) from None
            if error.is_passing:
                raise
            raise Refused(f"X refused ({error})") from None
        self._ledger.charge_action(price)
        data: dict[str, Any] | None = answer.get("data")
        # X can also refuse with a 200.
        if not data and "resource-not-found" not in str(answer.get("errors")):
            raise Refused(f"X refused ({cause_in(answer)})")
        return data
