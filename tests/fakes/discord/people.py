"""Users, their memberships of guilds, and roles."""

from . import permissions
from .ids import now, snowflake


class User:
    def __init__(self, fake, name, bot=False):
        self.fake, self.name, self.bot = fake, name, bot
        self.id = snowflake()
        self.user = self  # lets a User stand wherever a Member does
        self.display_name = None
        self.dms_open = True
        fake.users[self.id] = self

    def __repr__(self):
        return f"<{type(self).__name__} {self.name}>"

    @property
    def mention(self):
        return f"<@{self.id}>"

    @property
    def dm(self):
        return self.fake.dm_channel(self)

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "global_name": self.display_name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }


class Webhook(User):
    """Posts under any name, and is a member of nothing."""

    def __init__(self, fake, name):
        super().__init__(fake, name, bot=True)
        del fake.users[self.id]


class Role:
    def __init__(self, guild, name, held, position, id=None):
        self.guild, self.name, self.permissions, self.position = guild, name, held, position
        self.id = id or snowflake()
        self.mention = f"<@&{self.id}>"
        self.mentionable = False
        self.managed = False

    def __repr__(self):
        return f"<Role {self.name}>"

    def edit(self, *, position=None, mentionable=None, **changes):
        allow, deny = permissions.split(changes)
        self.permissions = self.permissions & ~deny | allow
        if position is not None:
            self.position = position
        if mentionable is not None:
            self.mentionable = mentionable
        self.guild.dispatch("GUILD_ROLE_UPDATE", {"role": self.payload()})

    def delete(self):
        del self.guild.roles[self.id]
        for member in self.guild.members.values():
            if self in member.roles:
                member.remove_role(self)
        for channel in self.guild.channels.values():
            if self in channel.overwrites:
                channel.overwrite(self)
        self.guild.dispatch("GUILD_ROLE_DELETE", {"role_id": str(self.id)})

    def payload(self):
        return {
            "id": str(self.id),
            "name": self.name,
            "permissions": str(self.permissions),
            "position": self.position,
            "mentionable": self.mentionable,
            "managed": self.managed,
        }


class Member:
    def __init__(self, guild, user, roles=(), nick=None):
        self.guild, self.user, self.roles, self.nick = guild, user, list(roles), nick
        self.id, self.name, self.mention = user.id, user.name, user.mention
        self.timed_out_until = None
        self.timeouts = []  # every end that the bot has set; None where it lifted one
        self.joined_at = now()

    def __repr__(self):
        return f"<Member {self.name}>"

    @property
    def dm(self):
        return self.user.dm

    @property
    def timed_out(self):
        return self.timed_out_until is not None and self.timed_out_until > now()

    @property
    def rank(self):
        """Orders members by top role. Of two roles at one position, the older is higher."""
        return max((role.position, -role.id) for role in [self.guild.everyone, *self.roles])

    def can(self, permission):
        return bool(permissions.in_guild(self) & permissions.BITS[permission])

    def close_dms(self):
        self.user.dms_open = False

    def leave(self):
        del self.guild.members[self.id]

    def add_role(self, role):
        self.roles.append(role)
        self._announce()

    def remove_role(self, role):
        self.roles.remove(role)
        self._announce()

    def _announce(self):
        # Without the members intent a bot hears only of changes to itself.
        if self is self.guild.me:
            self.guild.dispatch("GUILD_MEMBER_UPDATE", self.payload())

    def partial_payload(self):
        until = self.timed_out_until
        return {
            "roles": [str(role.id) for role in self.roles],
            "nick": self.nick,
            "joined_at": self.joined_at.isoformat(),
            "flags": 0,
            "communication_disabled_until": until and until.isoformat(),
        }

    def payload(self):
        return {**self.partial_payload(), "user": self.user.payload()}
