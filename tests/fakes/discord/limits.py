"""The sizes and shapes that Discord accepts in a message or a modal."""

from .components import (
    BUTTON,
    LABEL,
    ROW,
    SELECTS,
    STRING_SELECT,
    TEXT_DISPLAY,
    TEXT_INPUT,
    embed_texts,
    walk,
)
from .errors import Refusal, require, require_length, require_unique
from .messages import COMPONENTS_V2

MAX_FILE_BYTES = 10 * 1024 * 1024
LINK_STYLE = 5


def checked_parts(request, old=None):
    """The parts of the message that a request makes, or that it turns `old` into."""
    body = request.body
    parts = {
        name: (body[name] if name in body else getattr(old, name, None)) or empty
        for name, empty in (("content", ""), ("embeds", []), ("components", []))
    }
    parts["content"] = parts["content"].strip()
    parts["flags"] = (body.get("flags") or 0) | (old.flags if old else 0)
    kept = old.files if old else []
    if "attachments" in body:
        listed = {str(attachment["id"]) for attachment in body["attachments"] or ()}
        kept = [file for file in kept if str(file.id) in listed]
    parts["files"] = [*kept, *request.files]
    _check_message(**parts)
    require_length("nonce", str(body.get("nonce", "")), 25)
    _check_allowed_mentions(body.get("allowed_mentions") or {})
    return parts


def _check_message(content, embeds, components, files, flags):
    require_length("content", content, 2000)
    _check_embeds(embeds)
    _check_components(components)
    if flags & COMPONENTS_V2:
        require(not content and not embeds, "content", "Cannot be used with components v2.")
        nested = list(walk(components))
        require_length("components", nested, 40)
        shown = "".join(c["content"] for c in nested if c["type"] == TEXT_DISPLAY)
        require_length("components", shown, 4000)
    else:
        require_length("components", components, 5)
        require(all(c["type"] == ROW for c in components), "components", "Must be action rows.")
    require_length("attachments", files, 10)
    for file in files:
        require_length("attachments.description", file.description, 1024)
        if len(file.data) > MAX_FILE_BYTES:
            raise Refusal(40005)
    if not (content or embeds or components or files):
        raise Refusal(50006)


def _check_embeds(embeds):
    require_length("embeds", embeds, 10)
    total = 0
    for embed in embeds:
        require_length("embeds.fields", embed.get("fields"), 25)
        size = sum(
            require_length(f"embeds.{field}", text, most)
            for field, text, most in embed_texts(embed)
        )
        pictures = [embed[key] for key in ("image", "thumbnail") if key in embed]
        require(size or pictures, "embeds.description", "This field is required.")
        for holder in (embed, embed.get("author", {}), *pictures):
            if holder.get("url"):
                _check_url("embeds.url", holder["url"], 2048)
        total += size
    require(total <= 6000, "embeds", "Embed size exceeds maximum size of 6000.")


def _check_url(field, url, most):
    require_length(field, url, most)
    schemes = ("http://", "https://", "attachment://", "discord://")
    require(url.startswith(schemes), field, "Not a well formed URL.")


def _check_components(components):
    nested = list(walk(components))
    require_unique("custom_id", [c["custom_id"] for c in nested if "custom_id" in c])
    for component in nested:
        kind = component["type"]
        if kind == BUTTON and component["style"] == LINK_STYLE:
            _check_url("url", component.get("url", ""), 512)
        elif kind in {BUTTON, TEXT_INPUT, *SELECTS}:
            require_length("custom_id", component.get("custom_id"), 100, 1)

        if kind == ROW:
            only_buttons = all(c["type"] == BUTTON for c in component["components"])
            require_length("components", component["components"], 5 if only_buttons else 1, 1)
        elif kind == BUTTON:
            require_length("label", component.get("label"), 80, 0 if "emoji" in component else 1)
        elif kind in SELECTS:
            _check_select(component)
        elif kind == TEXT_DISPLAY:
            require_length("content", component["content"], 4000, 1)
        elif kind in (TEXT_INPUT, LABEL):
            require_length("label", component.get("label"), 45)
            require_length("description", component.get("description"), 100)
            require_length("placeholder", component.get("placeholder"), 100)
            most = component.get("max_length") or 4000
            require(most <= 4000, "max_length", "Must be 4000 or less.")
            require_length("value", component.get("value"), most)


def _check_select(select):
    require_length("placeholder", select.get("placeholder"), 150)
    most = select.get("max_values", 1)
    require(1 <= most <= 25, "max_values", "Must be 1 to 25.")
    if select["type"] == STRING_SELECT:
        options = select.get("options", [])
        require_length("options", options, 25, most)
        require_unique("options.value", [option["value"] for option in options])
        for option in options:
            for key, least in (("label", 1), ("value", 1), ("description", 0)):
                require_length(f"options.{key}", option.get(key), 100, least)


def _check_allowed_mentions(allowed):
    for kind in ("users", "roles"):
        listed = require_length(f"allowed_mentions.{kind}", allowed.get(kind), 100)
        both = listed and kind in allowed.get("parse", ())
        require(not both, "allowed_mentions", f"Cannot both parse and list {kind}.")


def check_modal(modal):
    require_length("title", modal.get("title"), 45, 1)
    require_length("custom_id", modal.get("custom_id"), 100, 1)
    require_length("components", modal.get("components"), 5, 1)
    _check_components(modal["components"])
