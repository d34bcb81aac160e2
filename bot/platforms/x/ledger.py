"""What X has billed today. It is counted in memory, so that no post waits for the database."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from bot import clock
from bot.config.x import XConfig
from bot.platforms.x.intake import FEED
from bot.store import x as store
from bot.store.engine import Database
from bot.store.x import Meter, Spend, microdollars

# By day and meter: how many, and their cost in microdollars.
_Totals = dict[tuple[date, Meter], tuple[int, int]]


def _add(totals: _Totals, key: tuple[date, Meter], quantity: int, micro: int) -> None:
    before = totals.get(key, (0, 0))
    totals[key] = (before[0] + quantity, before[1] + micro)


class Ledger:
    def __init__(self, db: Database, config: XConfig) -> None:
        self._db = db
        self._config = config
        self._totals: _Totals = {}
        self._unsaved: _Totals = {}
        self._held: Counter[Meter] = Counter()
        self._charged = asyncio.Event()
        self._saving = asyncio.Lock()

    async def load(self) -> None:
        await self.save()
        today = clock.now().date()
        async with self._db.read() as conn:
            for spend in await store.spend_today(conn, self._config):
                self._totals[today, spend.meter] = (spend.quantity, spend.microdollars)

    def today(self, meter: Meter) -> Spend:
        return Spend.of(self._config, meter, *self._totals.get((clock.now().date(), meter), ()))

    def room(self, meter: Meter) -> int:
        """The posts that may still be read, less those that a request may be about to bring."""
        return max(self.today(meter).left - self._held[meter], 0)

    @contextmanager
    def holding(self, meter: Meter, posts: int) -> Iterator[None]:
        self._held[meter] += posts
        try:
            yield
        finally:
            self._held[meter] -= posts

    def charge_posts(self, meter: Meter, posts: int) -> None:
        """Repeats count too: X usually waives them, but does not promise to."""
        self._charge(meter, posts, self.today(meter).price_usd)

    def charge_action(self, price_usd: float) -> None:
        self._charge(Meter.ACTIONS, 1, price_usd)

    def _charge(self, meter: Meter, quantity: int, price_usd: float) -> None:
        if quantity:
            key = (clock.now().date(), meter)
            for totals in (self._totals, self._unsaved):
                _add(totals, key, quantity, quantity * microdollars(price_usd))
            self._charged.set()

    async def keep_saved(self) -> None:
        while True:
            await self._charged.wait()
            self._charged.clear()
            # A write cut short by shutdown might or might not have been committed.
            await asyncio.shield(self.save())

    async def save(self) -> None:
        async with self._saving:
            if not (saving := dict(self._unsaved)):
                return
            try:
                async with self._db.write([FEED]) as conn:
                    for (day, meter), amounts in saving.items():
                        await store.add_spend(conn, day, meter, *amounts)
            except Exception:
                self._charged.set()
                raise
            for key, (quantity, micro) in saving.items():
                _add(self._unsaved, key, -quantity, -micro)
                if not self._unsaved[key][0]:
                    del self._unsaved[key]
