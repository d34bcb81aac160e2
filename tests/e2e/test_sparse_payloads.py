"""Discord may leave out any optional field, though the fake usually sends them."""

from datetime import timedelta

from tests.support import DOUBTFUL, HATEFUL

MESSAGE = {"id", "channel_id", "guild_id", "author", "member", "content", "type"}
INTERACTION = {
    *("id", "application_id", "type", "token", "version", "guild_id", "channel", "member"),
    *("attachment_size_limit", "data", "message"),
}
ESSENTIAL = {
    "MESSAGE_CREATE": MESSAGE,
    "MESSAGE_UPDATE": MESSAGE,
    "INTERACTION_CREATE": INTERACTION,
    "author": {"id", "username", "discriminator", "avatar"},
    "member": {"user", "roles", "joined_at", "flags", "permissions"},
    "channel": {"id", "type"},
    "message": MESSAGE,
}


def pared(name, data):
    if name not in ESSENTIAL:
        return data
    return {key: pared(key, value) for key, value in data.items() if key in ESSENTIAL[name]}


async def test_the_essential_fields_are_enough(bot, fake, guild, monkeypatch):
    dispatch = fake.gateway.dispatch
    monkeypatch.setattr(
        fake.gateway, "dispatch", lambda event, data, to: dispatch(event, pared(event, data), to)
    )
    await bot.set_up(guild)
    guild.general.post(guild.member, DOUBTFUL)
    edited = guild.general.post(guild.member, "good morning", age=timedelta(days=2))
    edited.edit(HATEFUL)
    await bot.settle()
    assert edited.deleted and len(await bot.cases()) == 2

    assert "upheld" in (await fake.press(guild.moderator, guild.log.bot_posts[1], "Hate")).text
    assert HATEFUL in (await fake.press(guild.member, guild.general.bot_posts[0], "Why?")).text
    assert HATEFUL in (await fake.slash(guild.moderator, guild.general, "flags")).text
    checked = await fake.slash(guild.member, guild.general, "hatecheck", text=HATEFUL)
    assert "would delete it" in checked.text
