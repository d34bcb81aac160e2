"""Routes about the bot itself: its user, application, commands and DM channels."""

from . import permissions
from .commands import SLASH, check_commands
from .errors import Refusal
from .ids import snowflake
from .lookup import found, guild_of


def get_me(fake, request):
    return fake.bot.payload()


def get_user(fake, request):
    return found(fake.users.get(request.ids["user"]), 10013).payload()


def my_guilds(fake, request):
    after = int(request.query.get("after", 0))
    guilds = sorted((g for g in fake.joined_guilds if g.id > after), key=lambda guild: guild.id)
    return [
        {
            "id": str(guild.id),
            "name": guild.name,
            "icon": None,
            "owner": False,
            "features": [],
            "permissions": str(permissions.in_guild(guild.me)),
            "approximate_member_count": len(guild.members),
        }
        for guild in guilds[: min(int(request.query.get("limit", 200)), 200)]
    ]


def open_dm(fake, request):
    return found(fake.users.get(int(request.body["recipient_id"])), 10013).dm.payload()


def get_application(fake, request):
    return {
        "id": str(fake.bot.id),
        "name": fake.bot.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": fake.operator.payload(),
        "verify_key": "0" * 64,
        "flags": fake.application_flags,
    }


def get_gateway(fake, request):
    gateway = fake.gateway
    return {
        "url": fake.gateway_url,
        "shards": gateway.shard_count,
        "session_start_limit": {
            "total": 1000,
            "remaining": gateway.identifies_left,
            "reset_after": int(gateway.identifies_reset_after * 1000),
            "max_concurrency": 1,
        },
    }


def _registered(fake, request):
    if request.ids["application"] != fake.bot.id:
        raise Refusal(50001)
    if "guild" in request.ids:
        return fake.guild_commands.setdefault(guild_of(fake, request), [])
    return fake.commands


def get_commands(fake, request):
    return _registered(fake, request)


def sync_commands(fake, request):
    registered = _registered(fake, request)
    check_commands(request.body)
    known_ids = {command["name"]: command["id"] for command in registered}
    registered[:] = [
        {
            "type": SLASH,
            "description": "",
            **command,
            "id": known_ids.get(command["name"]) or str(snowflake()),
            "application_id": str(fake.bot.id),
        }
        for command in request.body
    ]
    return registered


ROUTES = [
    ("GET", "/users/@me", get_me),
    ("GET", r"/users/{user:\d+}", get_user),
    ("GET", "/users/@me/guilds", my_guilds),
    ("POST", "/users/@me/channels", open_dm),
    ("GET", "/applications/@me", get_application),
    ("GET", "/oauth2/applications/@me", get_application),
    ("GET", "/gateway/bot", get_gateway),
    ("GET", "/applications/{application}/commands", get_commands),
    ("PUT", "/applications/{application}/commands", sync_commands),
    ("GET", "/applications/{application}/guilds/{guild}/commands", get_commands),
    ("PUT", "/applications/{application}/guilds/{guild}/commands", sync_commands),
]
