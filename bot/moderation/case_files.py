"""Gather a case for a moderator to look at."""

from dataclasses import replace

from bot.domain.case import Case, Trigger
from bot.domain.step import CaseFile
from bot.moderation.judge import Judge
from bot.moderation.strikes import live_strikes
from bot.store import actions, cases
from bot.store.engine import Database


class CaseFiles:
    def __init__(self, db: Database, judge: Judge) -> None:
        self._db = db
        self._judge = judge

    async def get(self, case_id: int) -> Case | None:
        """The caller checks that the asker may see it."""
        async with self._db.read() as conn:
            return await cases.get(conn, case_id)

    async def open(self, case: Case) -> CaseFile:
        await self._explain(case)
        async with self._db.read() as conn:
            case = await cases.get(conn, case.id) or case
            return CaseFile(
                case,
                await cases.history(conn, case.id),
                await actions.of_case(conn, case.id),
                await live_strikes(conn, case),
            )

    async def _explain(self, case: Case) -> None:
        """Explaining costs many verdicts, so it waits for the first look and is then kept."""
        evidence = case.evidence
        if evidence is None or evidence.drivers is not None or case.trigger is not Trigger.HATE:
            return
        drivers = await self._judge.explain(evidence.text)
        async with self._db.write([case.community]) as conn:
            current = await cases.get(conn, case.id, lock=True)
            if current and current.evidence == evidence:
                await cases.change(conn, case.id, evidence=replace(evidence, drivers=drivers))
