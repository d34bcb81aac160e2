"""Keywords as X's rules and search queries, and the sync that leaves other rules alone."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tweepy import StreamRule

from bot.platforms.x.api import Api
from bot.platforms.x.failures import XError, cause_in

log = logging.getLogger(__name__)

TAG = "hatescreen"
RULE_CHARS = 1024
QUERY_CHARS = 512


def _query(keywords: Iterable[str]) -> str:
    escaped = (keyword.replace("\\", "\\\\").replace('"', '\\"') for keyword in keywords)
    phrases = " OR ".join(f'"{keyword}"' for keyword in escaped)
    # A repost is billed, and holds no word of its poster's.
    return f"({phrases}) -is:retweet"


def pack(keywords: Iterable[str], limit: int) -> dict[str, list[str]]:
    """Queries of at most `limit` characters, each with its keywords."""
    groups: list[list[str]] = []
    for keyword in {keyword.lower(): keyword for keyword in keywords}.values():
        # In UTF-16 units, the strictest way that X could count.
        if groups and len(_query([*groups[-1], keyword]).encode("utf-16-le")) <= 2 * limit:
            groups[-1].append(keyword)
        else:
            groups.append([keyword])
    return {_query(group): group for group in groups}


@dataclass(frozen=True, slots=True)
class Plan:
    accepted: list[str]
    # By keyword, X's reason.
    rejected: dict[str, str]
    add: list[str]
    delete_ids: list[str]
    foreign_ids: list[str]


async def plan(api: Api, keywords: Sequence[str]) -> Plan:
    """What a sync would do. It changes nothing and costs nothing."""
    existing = (await api.rules.get_rules()).get("data") or []
    present = {rule["value"] for rule in existing}
    wanted = pack(keywords, RULE_CHARS)
    failed = await _add(api, [value for value in wanted if value not in present], dry_run=True)
    # One bad keyword must not cost the others in its rule their place.
    suspects = {_query([keyword]): keyword for value in failed for keyword in wanted[value]}
    causes = await _add(api, suspects, dry_run=True)
    rejected = {suspects[value]: cause for value, cause in causes.items()}
    refused = {keyword.lower() for keyword in rejected}
    accepted = [keyword for keyword in keywords if keyword.lower() not in refused]
    wanted = pack(accepted, RULE_CHARS)
    return Plan(
        accepted,
        rejected,
        add=[value for value in wanted if value not in present],
        delete_ids=[r["id"] for r in existing if r.get("tag") == TAG and r["value"] not in wanted],
        foreign_ids=[rule["id"] for rule in existing if rule.get("tag") != TAG],
    )


async def sync(api: Api, keywords: Sequence[str]) -> list[str]:
    """Make X's rules match the keywords, and return those that are now streamed."""
    changes = await plan(api, keywords)
    for keyword, cause in changes.rejected.items():
        log.error("X rejects the keyword %r (%s). Change it in x.keywords.", keyword, cause)
    if changes.foreign_ids and keywords:
        log.warning("X: %s", describe_foreign(changes.foreign_ids))
    if changes.delete_ids:
        await api.rules.delete_rules(changes.delete_ids)
    failed = await _add(api, changes.add)
    for value, cause in failed.items():
        log.error("X rejects the rule %r (%s).", value, cause)
    packed = pack(changes.accepted, RULE_CHARS)
    return [keyword for value, group in packed.items() if value not in failed for keyword in group]


def describe_foreign(ids: Collection[str]) -> str:
    return (
        f"The app has rules that are not tagged {TAG!r} ({', '.join(ids)}). They are left alone, "
        "so their posts are streamed, billed and judged too."
    )


async def _add(api: Api, values: Collection[str], *, dry_run: bool = False) -> dict[str, str]:
    """The rules that X refuses, with its reasons. They come in the answer, and are not raised."""
    if not values:
        return {}
    rules = [StreamRule(value, TAG) for value in values]
    try:
        # tweepy cannot send a bool.
        answer: dict[str, Any] = await api.rules.add_rules(
            rules, dry_run="true" if dry_run else None
        )
    except XError as error:
        if error.status != 400:
            raise
        return dict.fromkeys(values, str(error))
    failed = {}
    for problem in answer.get("errors") or ():
        if problem.get("value") not in values:
            log.error("X answered a change of rules with an error (%s).", cause_in(problem))
        elif problem.get("title") != "DuplicateRule":
            failed[problem["value"]] = cause_in(problem)
    return failed
