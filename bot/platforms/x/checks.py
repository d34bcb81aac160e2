"""X's part of `hatescreen doctor`. None of its calls returns anything that X bills."""

from collections.abc import Iterator
from datetime import UTC, datetime

from bot.config import Config, Secrets
from bot.config.x import XConfig
from bot.diagnosis import Finding
from bot.domain.settings import Mode
from bot.errors import UserError
from bot.platforms.x import rules
from bot.platforms.x.api import Api, open_api
from bot.platforms.x.failures import XError
from bot.platforms.x.keys import BEARER, USER_KEYS, read_keys
from bot.platforms.x.reader import MENTIONS
from bot.store.engine import Database
from bot.store.x import Meter, Spend, spend_today

# The first second that X's timelines reach back to, in which there is nothing to bill.
_EMPTY_SECOND = [datetime(2010, 11, 6, 0, 0, second, tzinfo=UTC) for second in (1, 2)]


async def diagnose(config: Config, secrets: Secrets, db: Database | None) -> list[Finding]:
    if BEARER not in secrets:
        return [Finding(not config.x.keywords, "X", f"Off, since {BEARER} is not set.")]
    findings = [Finding(False, "X settings", note) for note in notes_on(config.x, secrets)]
    try:
        keys = read_keys(config.x, secrets)
    except UserError as error:
        findings.append(Finding(False, "X keys", str(error)))
    else:
        async with open_api(config.x.api_url, keys) as api:
            findings += await _check_rules(api, config.x)
            findings += [await _check_account(api, config.x)] if keys.user else []
    spends = [Spend.of(config.x, meter) for meter in Meter]
    if db:
        async with db.read() as conn:
            spends = await spend_today(conn, config.x)
    return findings + [Finding(True, f"X spend on {each.meter}", f"{each}.") for each in spends]


def notes_on(config: XConfig, secrets: Secrets) -> Iterator[str]:
    """Settings that cannot do what they were surely meant to."""
    has_account = any(name in secrets for name in USER_KEYS)
    if not config.keywords and not config.mentions_budget_usd:
        yield "Nothing is read. Set x.keywords, or x.mentions_budget_usd to protect your account."
    elif config.mode is Mode.ENFORCE and not has_account:
        yield f"x.mode is enforce, but posts can only be flagged. Set {', '.join(USER_KEYS)}."
    elif config.mode is Mode.ENFORCE and not config.mentions_budget_usd:
        yield "Only replies that hold a keyword are seen. Set x.mentions_budget_usd to see all."
    if config.keywords and not Spend.of(config, Meter.KEYWORDS).buys:
        yield "x.daily_budget_usd buys no post. Raise it, or remove x.keywords."
    mentions = Spend.of(config, Meter.MENTIONS)
    if mentions.budget_usd and mentions.buys < MENTIONS.smallest_page:
        yield f"x.mentions_budget_usd must buy at least {MENTIONS.smallest_page} posts. Raise it."
    if config.discord_channel and "DISCORD_TOKEN" not in secrets:
        yield "x.discord_channel gets no cards. Set DISCORD_TOKEN, or remove the channel."


async def _check_rules(api: Api, config: XConfig) -> list[Finding]:
    try:
        plan = await rules.plan(api, config.keywords)
    except XError as error:
        return [_failed("X token", error)]
    detail = f"Accepted, with {len(plan.accepted):,} of {len(config.keywords):,} keywords."
    findings = [Finding(True, "X token", detail)]
    for keyword, cause in plan.rejected.items():
        findings.append(Finding(False, "X keywords", f"X rejects {keyword!r} ({cause})."))
    if plan.foreign_ids and config.keywords:
        findings.append(Finding(True, "X rules", rules.describe_foreign(plan.foreign_ids)))
    return findings


async def _check_account(api: Api, config: XConfig) -> Finding:
    start, end = _EMPTY_SECOND
    try:
        await api.rest.get_users_mentions(
            api.keys.account_id, user_auth=True, start_time=start, end_time=end
        )
    except XError as error:
        return _failed("X user keys", error)
    detail = f"Accepted for account {api.keys.account_id}, in {config.mode} mode."
    return Finding(True, "X user keys", detail)


def _failed(subject: str, error: XError) -> Finding:
    return Finding(False, subject, f"{error}. {error.advice or 'Check x.api_url, or try later'}.")
