"""Application commands: what a sync may register, and what a member may then type."""

import re

from .channels import Channel
from .errors import Impossible, require, require_length, require_unique
from .messages import File, Message
from .people import Member, Role, User

SLASH, USER_MENU, MESSAGE_MENU = 1, 2, 3
SUBCOMMAND, GROUP = 1, 2
OPTION_TYPES = {
    3: (str,),
    4: (int,),
    5: (bool,),
    6: (Member, User),
    7: (Channel,),
    8: (Role,),
    9: (Member, User, Role),
    10: (int, float),
    11: (File,),
}


def check_commands(commands):
    for kind, most in ((SLASH, 100), (USER_MENU, 15), (MESSAGE_MENU, 15)):
        of_kind = [command for command in commands if command.get("type", SLASH) == kind]
        require_length("commands", of_kind, most)
        require_unique("name", [command["name"] for command in of_kind])
        for command in of_kind:
            if kind == SLASH:
                require(_checked_size(command) <= 8000, command["name"], "Command is too large.")
            else:
                require_length("name", command["name"], 32, 1)
                require(not command.get("description"), "description", "Menus cannot have one.")


def _checked_size(node):
    """Check a command or an option and all below it, and count their characters."""
    name, options, choices = node["name"], node.get("options") or [], node.get("choices") or []
    require(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), name, "Invalid name.")
    size = len(name) + require_length(f"{name}.description", node.get("description"), 100, 1)
    require_length(f"{name}.options", options, 25)
    require_unique(f"{name}.options", [option["name"] for option in options])
    required = [bool(option.get("required")) for option in options]
    require(required == sorted(required, reverse=True), name, "Required options must come first.")
    require_length(f"{name}.choices", choices, 25)
    require(not (choices and node.get("autocomplete")), name, "Choices exclude autocomplete.")
    for choice in choices:
        size += require_length(f"{name}.choices", choice["name"], 100, 1)
        size += require_length(f"{name}.choices", str(choice["value"]), 100)
    return size + sum(map(_checked_size, options))


def invocation(commands, channel, path, values, *, typing=False):
    """The data of a slash command. While `typing`, the last value is the focused one."""
    name, *subcommands = path.removeprefix("/").split()
    node = _find_command(commands, channel, name, SLASH)
    data = leaf = {"id": node["id"], "name": name, "type": SLASH}
    for name in subcommands:
        node = _named(node.get("options", []), name)
        leaf["options"] = [{"name": name, "type": node["type"]}]
        leaf = leaf["options"][0]
    options = node.get("options", [])
    for option in options:
        needed = option["type"] in (SUBCOMMAND, GROUP) or (option.get("required") and not typing)
        if needed and option["name"] not in values:
            raise Impossible(f"/{path} needs {option['name']}")
    leaf["options"] = [_filled(_named(options, name), value) for name, value in values.items()]
    if typing:
        leaf["options"][-1]["focused"] = True
    return {**data, "resolved": resolved(channel, values.values())}


def menu_invocation(commands, channel, name, target):
    kind = MESSAGE_MENU if isinstance(target, Message) else USER_MENU
    return {
        "id": _find_command(commands, channel, name, kind)["id"],
        "name": name,
        "type": kind,
        "target_id": str(target.id),
        "resolved": resolved(channel, [target]),
    }


def _named(nodes, name):
    for node in nodes:
        if node["name"] == name:
            return node
    raise Impossible(f"the bot synced no {name!r}, only {[node['name'] for node in nodes]}")


def _find_command(commands, channel, name, kind):
    command = _named([command for command in commands if command["type"] == kind], name)
    contexts = command.get("contexts") or ([0, 1] if command.get("dm_permission", True) else [0])
    if (0 if channel.guild else 1) not in contexts:
        raise Impossible(f"{name} is not offered in {channel}")
    return command


def _filled(option, value):
    choices = [choice["value"] for choice in option.get("choices", ())]
    fits = type(value) in OPTION_TYPES[option["type"]] and (not choices or value in choices)
    if fits and isinstance(value, str):
        fits = option.get("min_length", 0) <= len(value) <= option.get("max_length", 6000)
    elif fits and isinstance(value, int | float):
        fits = option.get("min_value", -(2**53)) <= value <= option.get("max_value", 2**53)
    elif fits and isinstance(value, Channel):
        fits = value.type in (option.get("channel_types") or [value.type])
    if not fits:
        raise Impossible(f"{value!r:.80} does not fit the option {option}")
    return {"name": option["name"], "type": option["type"], "value": on_the_wire(value)}


def on_the_wire(value):
    return str(value.id) if hasattr(value, "id") else value


def resolved(channel, values):
    """The full objects that Discord sends beside the IDs among `values`."""
    found = {}

    def add(section, value, payload):
        found.setdefault(section, {})[str(value.id)] = payload

    for value in values:
        if isinstance(value, Member | User):
            add("users", value, value.user.payload())
            if channel.guild and (member := channel.guild.members.get(value.id)):
                held = str(channel.permissions_of(member))
                add("members", value, {**member.partial_payload(), "permissions": held})
        elif isinstance(value, Role):
            add("roles", value, value.payload())
        elif isinstance(value, Channel):
            add("channels", value, value.payload())
        elif isinstance(value, File):
            add("attachments", value, value.upload(channel.fake))
        elif isinstance(value, Message):
            add("messages", value, value.payload())
    return found
