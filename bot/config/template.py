"""The commented `config.yaml`, written from the settings themselves so that it cannot drift."""

import json
import textwrap
from collections.abc import Iterator

from bot.config.load import Config
from bot.config.section import Section


def commented_config() -> str:
    return "\n".join(_lines(Config, indent="")).strip() + "\n"


def _lines(section: type[Section], indent: str) -> Iterator[str]:
    if not indent:
        yield from _comment(section.__doc__, indent)
    for name, field in section.model_fields.items():
        if not indent:
            yield ""
        if isinstance(field.default, Section):
            yield from _comment(field.default.__doc__, indent)
            yield f"{indent}{name}:"
            yield from _lines(type(field.default), indent + "  ")
            continue
        yield from _comment(field.description, indent)
        # Commented out, so that a later release's better default reaches this install.
        default = "./data" if field.default_factory else field.default
        yield f"{indent}# {name}: {json.dumps(default)}"


def _comment(text: str | None, indent: str) -> list[str]:
    prefix = f"{indent}## "
    words = " ".join((text or "").split())
    return textwrap.wrap(words, 100, initial_indent=prefix, subsequent_indent=prefix)
