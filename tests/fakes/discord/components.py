"""Reading the nested parts of a message: components and embeds."""

ROW, BUTTON, STRING_SELECT, TEXT_INPUT = 1, 2, 3, 4
TEXT_DISPLAY, LABEL = 10, 18
SELECTS = {STRING_SELECT, 5, 6, 7, 8}


def walk(components):
    for component in components:
        yield component
        yield from walk(component.get("components", ()))
        yield from walk([component[key] for key in ("accessory", "component") if key in component])


def embed_texts(embed):
    """Each text of an embed in reading order, as (field, text, its size limit)."""
    yield "author.name", embed.get("author", {}).get("name"), 256
    yield "title", embed.get("title"), 256
    yield "description", embed.get("description"), 4096
    for field in embed.get("fields", ()):
        yield "fields.name", field.get("name"), 256
        yield "fields.value", field.get("value"), 1024
    yield "footer.text", embed.get("footer", {}).get("text"), 2048
