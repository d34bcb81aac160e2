"""A server: its roles, members and channels, and the bot's coming and going."""

from functools import cached_property

from . import permissions
from .channels import Channel
from .ids import now, snowflake
from .people import Member, Role, User, Webhook


class Guild:
    def __init__(self, fake, name, shard):
        self.fake, self.name = fake, name
        self.id = snowflake(shard=shard)
        self.me = self.bot_role = None
        self.available = True
        self.everyone = Role(self, "@everyone", permissions.EVERYONE, 0, id=self.id)
        self.roles = {self.id: self.everyone}
        self.members = {}
        self.channels = {}
        self.owner = self.add_member("owner")
        self.admin_role = self.add_role(
            "Admins", position=30, manage_guild=True, manage_messages=True
        )
        self.moderator_role = self.add_role(
            "Moderators", position=20, manage_messages=True, moderate_members=True
        )
        self.general = self.system_channel = self.add_channel("general")
        self.log = self.add_channel("mod-log", private=True)

    def __repr__(self):
        return f"<Guild {self.name}>"

    @cached_property
    def admin(self):
        return self.add_member("admin", roles=[self.admin_role])

    @cached_property
    def moderator(self):
        return self.add_member("moderator", roles=[self.moderator_role])

    @cached_property
    def member(self):
        return self.add_member("member")

    def add_member(self, who=None, *, roles=(), nick=None, bot=False):
        """`who` is a name, or someone from another guild."""
        if who is None or isinstance(who, str):
            who = User(self.fake, who or f"member{len(self.members)}", bot)
        member = self.members[who.id] = Member(self, who.user, roles, nick)
        return member

    def add_webhook(self, name="webhook"):
        return Webhook(self.fake, name)

    def add_role(self, name, *, position=1, mentionable=False, **granted):
        role = Role(self, name, permissions.split(granted)[0], position)
        role.mentionable = mentionable
        return self._register_role(role)

    def _register_role(self, role):
        self.roles[role.id] = role
        self.dispatch("GUILD_ROLE_CREATE", {"role": role.payload()})
        return role

    def add_channel(self, name, kind="text", *, category=None, private=False):
        """`private` shows it only to the admins' and moderators' roles and to the bot."""
        channel = Channel(self.fake, self, name, kind, parent=category)
        if category:
            channel.overwrites.update(category.overwrites)
        if private:
            view = permissions.bits("view_channel")
            channel.overwrites[self.everyone] = (0, view)
            for target in (self.admin_role, self.moderator_role, self._bot_member):
                channel.overwrites[target] = (view, 0)
        channel.announce("CREATE")
        return channel

    @cached_property
    def _bot_member(self):
        # One object across joins, so that overwrites can name the bot before it arrives.
        return Member(self, self.fake.bot)

    def add_bot(self, granted=permissions.INVITE):
        role = Role(self, self.fake.bot.name, granted, position=10)
        role.managed = True
        self.bot_role = self._register_role(role)
        self.me = self.members[self.fake.bot.id] = self._bot_member
        self.me.roles, self.me.joined_at = [role], now()
        self.fake.gateway.dispatch("GUILD_CREATE", self.gateway_payload(), self)

    def remove_bot(self):
        self.fake.gateway.dispatch("GUILD_DELETE", {"id": str(self.id)}, self)
        self.me.leave()
        self.me = None
        self.bot_role.delete()

    def set_available(self, available):
        self.available = available
        event = "GUILD_CREATE" if available else "GUILD_DELETE"
        data = self.gateway_payload() if available else {"id": str(self.id)}
        self.fake.gateway.dispatch(event, {**data, "unavailable": not available}, self)

    def dispatch(self, event, data):
        if self.me:
            self.fake.gateway.dispatch(event, {**data, "guild_id": str(self.id)}, self)

    def payload(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "icon": None,
            "features": [],
            "owner_id": str(self.owner.id),
            "preferred_locale": "en-US",
            "system_channel_id": self.system_channel and str(self.system_channel.id),
            "roles": [role.payload() for role in self.roles.values()],
        }

    def channel_payloads(self):
        return [channel.payload() for channel in self.channels.values() if not channel.is_thread]

    def thread_payloads(self):
        return [
            channel.payload()
            for channel in self.channels.values()
            if channel.is_thread and not channel.archived and channel.bot_can("view_channel")
        ]

    def gateway_payload(self):
        return {
            **self.payload(),
            "member_count": len(self.members),
            "members": [self.me.payload()],
            "channels": self.channel_payloads(),
            "threads": self.thread_payloads(),
        }
