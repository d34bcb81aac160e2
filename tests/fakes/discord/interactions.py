"""What a member can ask of the bot, and the wait for its answer."""

import secrets
import time
from dataclasses import dataclass

from . import commands
from .components import BUTTON, LABEL, STRING_SELECT, TEXT_INPUT, walk
from .errors import Impossible, NoAnswer
from .ids import snowflake
from .limits import MAX_FILE_BYTES

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5


class Interaction:
    def __init__(self, who, channel, type, data, message):
        self.who, self.channel, self.type, self.data = who, channel, type, data
        self.message = message  # the one whose button or menu was used
        self.id, self.token = snowflake(), secrets.token_urlsafe()
        self.acknowledged = False
        self.original = None  # what the API calls @original
        self.replies = []
        self._began = time.monotonic()

    @property
    def age(self):
        return time.monotonic() - self._began

    def metadata(self):
        guild = self.channel.guild
        return {
            "id": str(self.id),
            "type": self.type,
            "user": self.who.user.payload(),
            "authorizing_integration_owners": {"0": str(guild.id if guild else 0)},
        }

    def payload(self):
        channel, guild, bot = self.channel, self.channel.guild, self.channel.fake.bot
        for chosen in self.data.get("resolved", {}).get("channels", {}).values():
            held = channel.fake.channels[int(chosen["id"])].permissions_of(self.who)
            chosen["permissions"] = str(held)
        data = {
            **self.metadata(),
            "application_id": str(bot.id),
            "token": self.token,
            "version": 1,
            "data": self.data,
            "channel": channel.payload(),
            "channel_id": str(channel.id),
            "context": 0 if guild else 1,
            "locale": "en-GB",
            "app_permissions": str(channel.permissions_of(bot)),
            "attachment_size_limit": MAX_FILE_BYTES,
        }
        if self.message:
            data["message"] = self.message.payload()
        if guild:
            if not guild.me or self.who.id not in guild.members:
                raise Impossible(f"{self.who} and the bot are not both in {guild}")
            member = guild.members[self.who.id]
            held = str(channel.permissions_of(member))
            data["member"] = {**member.payload(), "permissions": held}
            data["guild_id"] = str(guild.id)
            data["guild"] = {"id": str(guild.id), "locale": "en-US", "features": []}
            del data["user"]
        return data


@dataclass
class Modal:
    title: str
    custom_id: str
    components: list
    interaction: Interaction

    @property
    def inputs(self):
        """Each input, by its label."""
        labelled = [c for c in walk(self.components) if c.get("label")]
        return {c["label"]: c["component"] if c["type"] == LABEL else c for c in labelled}


class Interacting:
    """The part of FakeDiscord through which members use the bot."""

    async def slash(self, who, channel, command, /, **options):
        data = commands.invocation(self._offered(channel), channel, command, options)
        return await self._interact(who, channel, COMMAND, data)

    async def autocomplete(self, who, channel, command, /, **options):
        data = commands.invocation(self._offered(channel), channel, command, options, typing=True)
        return await self._interact(who, channel, AUTOCOMPLETE, data)

    async def message_menu(self, who, message, name):
        channel = message.channel
        data = commands.menu_invocation(self._offered(channel), channel, name, message)
        return await self._interact(who, channel, COMMAND, data)

    async def user_menu(self, who, channel, target, name):
        data = commands.menu_invocation(self._offered(channel), channel, name, target)
        return await self._interact(who, channel, COMMAND, data)

    async def press(self, who, message, label):
        for button in message.controls({BUTTON}):
            if "custom_id" in button and label in (button.get("label"), button["custom_id"]):
                return await self._use(who, message, button)
        raise Impossible(f"no button {label!r} among {message.buttons} on {message}")

    async def select(self, who, message, *values, placeholder=None):
        menus = [m for m in message.selects if placeholder in (None, m.get("placeholder"))]
        if len(menus) != 1:
            raise Impossible(f"{len(menus)} select menus match on {message}")
        resolved = commands.resolved(message.channel, values)
        extra = {"resolved": resolved} if resolved else {}
        return await self._use(who, message, menus[0], values=_chosen(menus[0], values), **extra)

    async def submit(self, modal, *values):
        """Fill the inputs in order. Those left out keep their defaults."""
        inputs, opener = list(modal.inputs.values()), modal.interaction
        if len(values) > len(inputs):
            raise Impossible(f"the modal has only {list(modal.inputs)}")
        values = [*values, *[None] * (len(inputs) - len(values))]
        data = {
            "custom_id": modal.custom_id,
            "components": [
                {"type": LABEL, "component": _submitted(field, value)}
                for field, value in zip(inputs, values, strict=True)
            ],
            "resolved": commands.resolved(opener.channel, values),
        }
        return await self._interact(opener.who, opener.channel, MODAL_SUBMIT, data, opener.message)

    def _offered(self, channel):
        return [*self.guild_commands.get(channel.guild, ()), *self.commands]

    async def _use(self, who, message, control, **extra):
        if message.deleted:
            raise Impossible(f"{message} is gone")
        data = {"custom_id": control["custom_id"], "component_type": control["type"], **extra}
        return await self._interact(who, message.channel, COMPONENT, data, message)

    async def _interact(self, who, channel, type, data, message=None):
        interaction = Interaction(who, channel, type, data, message)
        self.interactions[interaction.token] = interaction
        self.gateway.dispatch("INTERACTION_CREATE", interaction.payload(), channel.guild)
        name = data.get("name") or data["custom_id"]
        await self.until(
            lambda: interaction.acknowledged or interaction.age > self.interaction_deadline
        )
        if not interaction.acknowledged:
            raise NoAnswer(f"{name} got no reply in {self.interaction_deadline} s\n{self.report()}")
        await self.until(lambda: interaction.replies, f"the answer to {name}, after its defer")
        return interaction.replies[0]


def _chosen(menu, values):
    if not menu.get("min_values", 1) <= len(values) <= menu.get("max_values", 1):
        raise Impossible(f"{menu} does not take {len(values)} values")
    if menu["type"] != STRING_SELECT:
        return [commands.on_the_wire(value) for value in values]
    offered = {o[key]: o["value"] for key in ("label", "value") for o in menu["options"]}
    if not offered.keys() >= set(values):
        raise Impossible(f"{values} are not all among {list(offered)}")
    return [offered[value] for value in values]


def _submitted(field, value):
    filled = {"type": field["type"], "custom_id": field["custom_id"]}
    if field["type"] != TEXT_INPUT:
        return {**filled, "values": [] if value is None else _chosen(field, [value])}
    text = field.get("value") or "" if value is None else value
    least = (field.get("min_length") or 1) if text or field.get("required", True) else 0
    if not least <= len(text) <= (field.get("max_length") or 4000):
        raise Impossible(f"{text!r:.80} does not fit {field}")
    return {**filled, "value": text}
