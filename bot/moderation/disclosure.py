"""A member's own copy of what is stored on them. It names and quotes nobody else."""

from typing import Any

from bot import clock
from bot.domain.case import Case, Event, EventKind
from bot.domain.message import Source
from bot.moderation import account
from bot.moderation.privacy import Holdings

# A forward, its files, an app's answer and a thread's title may all be someone else's words.
_OWN_WORDS = (Source.MESSAGE, Source.NICKNAME)
_WITHHELD = "(left out, since someone else may have written it)"


def disclosure(holdings: Holdings) -> dict[str, Any]:
    """JSON values."""
    borrowed = {case.id for case in holdings.cases if case.source not in _OWN_WORDS}
    return {
        "exported_at": clock.now().isoformat(timespec="seconds"),
        "cases": [_case(case, case.id in borrowed) for case in holdings.cases],
        "appeals_reports_reviews_and_edits": [
            _event(case_id, event, case_id in borrowed) for case_id, event in holdings.events
        ],
        "excerpts_in_others_cases": holdings.excerpts,
        "strikes_expire_at": [at.isoformat(timespec="seconds") for at in holdings.strike_expiries],
        "settings_changes": holdings.settings_changes,
    }


def _case(case: Case, is_borrowed: bool) -> dict[str, Any]:
    return account.as_record(case) | {
        "text": case.evidence and (_WITHHELD if is_borrowed else case.evidence.whole_text),
        "reason": account.REASONS[case.trigger],
        "expires_at": case.expires_at and case.expires_at.isoformat(timespec="seconds"),
    }


def _event(case_id: int, event: Event, is_borrowed: bool) -> dict[str, Any]:
    return {
        "case_id": str(case_id),
        "at": event.at.isoformat(timespec="seconds"),
        "kind": event.kind,
        "ruling": event.ruling,
        "text": _WITHHELD if is_borrowed and event.kind is EventKind.EDITED else event.note,
    }
