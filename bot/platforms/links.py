"""Where a case's message can be seen."""

from bot.domain.case import Case


def link_to(case: Case, message_id: str | None = None) -> str:
    """The case's own message, or another in the same place."""
    message_id = message_id or case.message_id
    if case.community.platform == "x":
        return f"https://x.com/i/status/{message_id}"
    return f"https://discord.com/channels/{case.community.id}/{case.place.lineage[-1]}/{message_id}"
