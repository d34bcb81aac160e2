"""`/policy`: previews, every kind of change, history and undo."""

import asyncio
import threading

import pytest

from bot.domain.settings import Settings
from bot.moderation import preview
from tests.support import DOUBTFUL, HATEFUL, RUDE

READING = ("show", "history", "undo", "tidy")


@pytest.fixture
async def policy(bot, fake, guild):
    """Runs a subcommand as the admin, in a server that is enforcing."""
    await bot.set_up(guild)

    async def run(name, **options):
        return await fake.slash(guild.admin, guild.general, f"policy {name}", **options)

    return run


@pytest.fixture
def apply(policy, fake, guild):
    async def run(name, **options):
        shown = await policy(name, **options)
        assert "Applied" in (await fake.press(guild.admin, shown, "Apply")).text
        return shown

    return run


@pytest.fixture
def outcome(bot, guild):
    """What the policy decides about a text."""

    async def post(text, channel=None, **member):
        message = (channel or guild.general).post(guild.add_member(**member), text)
        await bot.settle()
        actions = [case.action for case in await bot.cases() if case.message_id == str(message.id)]
        return actions[0] if actions else "none"

    return post


async def test_the_preview_replays_the_month_and_nothing_changes_until_apply(
    bot, fake, guild, policy, outcome, monkeypatch
):
    for text in (HATEFUL, RUDE, DOUBTFUL, "score:0.32", "score:0.32", "good morning"):
        guild.general.post(guild.add_member(), text)
    await bot.settle()
    [card] = [post for post in guild.log.bot_posts if "unwelcome" in post.text]
    await fake.press(guild.moderator, card, "Not hate")
    threads, effect = [], preview.effect
    monkeypatch.setattr(
        preview,
        "effect",
        lambda *given: threads.append(threading.current_thread()) or effect(*given),
    )

    shown = await policy("thresholds", review=0.25, delete=0.78)
    assert shown.ephemeral and shown.buttons == ["Apply", "Cancel"]
    now, after = shown.fields["Current policy"], shown.fields["With this change"]
    assert now.startswith("Deleted: 1\nWarned: 1\nSent for review: 1\nLeft alone: 3")
    assert after.startswith("Deleted: 2\nWarned: 0\nSent for review: 3\nLeft alone: 1")
    assert "overturned 1" in after
    assert "exempt roles" in shown.fields["Cannot be replayed"]
    assert threads and threading.current_thread() not in threads
    assert bot.settings(guild).rules == Settings().rules

    await fake.press(guild.admin, shown, "Apply")
    assert not shown.buttons
    assert await outcome(RUDE) == "delete"
    assert any("delete from 0.78" in post.text for post in guild.log.bot_posts)
    await bot.restart()
    assert (
        "exact (review from 0.25, warn from 0.75, delete from 0.78)" in (await policy("show")).text
    )


async def test_a_preview_is_answered_once_and_expires(bot, fake, guild, policy, skip_ahead):
    cancelled = await fake.press(guild.admin, await policy("dms", enabled=True), "Cancel")
    assert "Nothing was changed" in cancelled.text and not cancelled.buttons
    late = await policy("dms", enabled=True)
    assert "This change" in late.fields["Cannot be replayed"]
    skip_ahead(minutes=16)
    assert "expired" in (await fake.press(guild.admin, late, "Apply")).text
    assert not bot.settings(guild).dms

    shown = await policy("dms", enabled=True)
    answers = await asyncio.gather(*(fake.press(guild.admin, shown, "Apply") for _ in range(2)))
    assert sorted("Applied" in answer.text for answer in answers) == [False, True]
    assert (await policy("history")).text.count("DMs to members: on") == 1


async def test_apply_rechecks_rights_and_keeps_changes_made_meanwhile(
    bot, fake, guild, policy, apply
):
    shown = await policy("thresholds", delete=0.95)
    clashing = await policy("thresholds", review=0.7)
    await apply("thresholds", warn=0.6)
    guild.admin.remove_role(guild.admin_role)
    assert "Manage Server" in (await fake.press(guild.admin, shown, "Apply")).text
    guild.admin.add_role(guild.admin_role)
    await fake.press(guild.admin, shown, "Apply")
    assert "must rise" in (await fake.press(guild.admin, clashing, "Apply")).text
    assert dict(bot.settings(guild).rules.hate) == {"review": 0.5, "warn": 0.6, "delete": 0.95}


async def test_only_admins_of_a_set_up_server_get_anywhere(bot, fake, guild, policy, apply):
    uses = {
        **{name: {} for name in (*READING, "thresholds", "exempt", "warning", "strikes", "raids")},
        "sensitivity": {"preset": "strict"},
        "profanity": {"action": "delete"},
        "offensive": {"action": "warn"},
        "clear": {"channel": guild.general},
        "dms": {"enabled": True},
        "sampling": {"percent": 1},
    }
    [synced] = [command for command in fake.commands if command["name"] == "policy"]
    assert uses.keys() == {option["name"] for option in synced["options"]}
    for name, options in uses.items():
        answer = await fake.slash(guild.moderator, guild.general, f"policy {name}", **options)
        assert answer.ephemeral and "Manage Server" in answer.text

    await apply("sensitivity", preset="strict")
    other = fake.add_guild("Other")
    await bot.settle()
    assert "/setup" in (await fake.slash(other.admin, other.general, "policy show")).text
    await bot.set_up(other)
    assert "no change left" in (await fake.slash(other.admin, other.general, "policy undo")).text
    assert "strict" not in (await fake.slash(other.admin, other.general, "policy history")).text
    assert bot.settings(other).rules == Settings().rules


async def test_a_channels_rules_reach_its_threads_and_can_be_cleared(bot, guild, apply, outcome):
    calm = guild.add_channel("calm")
    thread = calm.start_thread(guild.member, "a thread")
    await apply("sensitivity", preset="strict", channel=calm)
    await apply("profanity", action="warn", channel=calm)
    await apply("offensive", action="review", channel=calm)
    texts = ("score:0.4", "oh shit", "you nitwit")
    assert [await outcome(text, thread) for text in texts] == ["review", "warn", "review"]
    assert [await outcome(text) for text in texts] == ["none"] * 3
    await apply("clear", channel=calm, rule="profanity")
    assert [await outcome(text, calm) for text in texts[1:]] == ["none", "review"]
    await apply("clear", channel=calm)
    assert bot.settings(guild).overrides == {}


async def test_profanity_by_severity_and_with_an_excepted_category(apply, outcome):
    await apply("profanity", action="review", severity="strong")
    assert [await outcome("oh damn"), await outcome("oh fuck")] == ["none", "review"]
    shown = await apply("profanity", action="none", category="other")
    assert "review for category gender, strong or worse" in shown.fields["After"]
    assert "Sent for review: 0" in shown.fields["With this change"]
    assert await outcome("oh fuck") == "none"


async def test_exemptions(guild, apply, outcome):
    role, channel = guild.add_role("Trusted"), guild.add_channel("quotes")
    await apply("exempt", role=role, channel=channel)
    assert [await outcome(DOUBTFUL, roles=[role]), await outcome(DOUBTFUL, channel)] == ["none"] * 2
    await apply("exempt", channel=channel, remove=True)
    assert await outcome(DOUBTFUL, channel) == "review"


async def test_a_warning_of_any_wording_pings_only_the_author(bot, fake, guild, apply):
    pinged = guild.add_role("Pinged", mentionable=True)
    guild.bot_role.edit(mention_everyone=True)
    wording = f"@everyone {pinged.mention} {guild.owner.mention} {{user}} %s ``` ".ljust(500, "*")
    shown = await apply("warning", text=wording)
    guild.general.post(guild.member, RUDE)
    [notice] = await fake.until(lambda: guild.general.bot_posts)
    assert wording in notice.text and "Appeal" in notice.buttons
    assert notice.pings == {guild.member}
    assert not any(post.pings for post in (shown, *guild.log.bot_posts))
    await apply("warning")
    assert bot.settings(guild).warning == Settings().warning
    assert not fake.refused


async def test_strikes_raids_and_sampling(bot, fake, guild, policy, apply):
    await apply("strikes", days=7, ladder="5m, 2 hours 1d", timeouts=True)
    guild.general.post(guild.member, HATEFUL)
    await fake.until(lambda: guild.member.timed_out)
    assert "will not sound" in (await apply("raids", flags=20, ping=guild.moderator_role)).text
    assert "12 cards a day" in (await apply("sampling", percent=0.5)).text
    settings = bot.settings(guild)
    assert (settings.strike_days, settings.ladder) == (7, (5, 120, 1440))
    assert (settings.raid_flags, settings.raid_ping_role) == (20, str(guild.moderator_role.id))
    assert settings.sample_rate == 0.005
    await apply("raids", ping=guild.everyone)
    text = (await policy("show")).text
    assert all(words in text for words in ("5m, 2h, 1d", "pings:** nobody", "up to 0.5%"))


async def test_bad_input_gets_a_clear_private_reply(bot, guild, policy):
    before = bot.settings(guild)
    for name, options, words in [
        ("thresholds", {"review": 0.9, "delete": 0.6}, "must rise from review to warn to delete"),
        ("thresholds", {"review": 0}, "greater than 0"),
        ("thresholds", {}, "at least one"),
        ("offensive", {"action": "warn", "threshold": 0}, "greater than 0"),
        ("sensitivity", {"preset": "standard"}, "already"),
        ("exempt", {"role": guild.everyone}, "everyone"),
        ("warning", {"text": " \u200b "}, "needs some words"),
        ("strikes", {"ladder": "soon"}, "0, 10m, 1h, 1d"),
        ("strikes", {"ladder": "1h, 10m"}, "must not get shorter"),
        ("strikes", {"ladder": "29d"}, "28 days"),
        ("strikes", {"ladder": ","}, "at least 1"),
        ("strikes", {"ladder": "1 " * 11}, "at most 10"),
        ("tidy", {}, "no deleted"),
    ]:
        answer = await policy(name, **options)
        assert answer.ephemeral and words in answer.text and not answer.buttons
    assert bot.settings(guild) == before


async def test_deleted_channels_and_roles_are_shown_and_removable(bot, guild, policy, apply):
    role, channel = guild.add_role("Gone"), guild.add_channel("gone")
    await apply("exempt", role=role, channel=channel)
    await apply("sensitivity", preset="lenient", channel=channel)
    await apply("sensitivity", preset="strict", channel=guild.general)
    await apply("raids", ping=role)
    role.delete()
    channel.delete()
    text = (await policy("show")).text
    assert text.count(f"a deleted channel ({channel.id})") == 2
    assert text.count(f"a deleted role ({role.id})") == 2
    await apply("tidy")
    assert "deleted" not in (await policy("show")).text
    assert list(bot.settings(guild).overrides) == [str(guild.general.id)]


async def test_the_largest_policy_is_shown_in_pages(bot, fake, guild, policy, apply):
    override = {"hate": "strict", "profanity": [{"action": "warn"}], "offensive": {}}
    await bot.change(guild, overrides={str(10**18 + n): override for n in range(500)})
    first = await policy("show")
    assert "41 to" in (await fake.press(guild.admin, first, "More")).text
    refused = await policy("sensitivity", preset="strict", channel=guild.general)
    assert "at most 500" in refused.text
    await apply("tidy")
    assert not bot.settings(guild).overrides and not fake.refused


async def test_undo_is_previewed_walks_back_and_spares_newer_changes(
    bot, fake, guild, policy, apply, outcome
):
    original = bot.settings(guild)
    await apply("sensitivity", preset="strict")
    assert await outcome("score:0.4") == "review"
    stale = await policy("undo")
    assert "Sent for review: 1" in stale.fields["Current policy"]
    assert "Sent for review: 0" in stale.fields["With this change"]
    await apply("offensive", action="warn")
    assert "nothing was undone" in (await fake.press(guild.admin, stale, "Apply")).text

    await apply("undo")
    assert bot.settings(guild).rules == original.rules.changed(hate="strict")
    await apply("undo")
    assert bot.settings(guild) == original
    assert "no change left" in (await policy("undo")).text
    history = (await policy("history")).text
    assert history.count("(undone)") == 2 and guild.admin.mention in history
