"""Discord's refusals, with their real statuses and codes."""

REFUSALS = {
    10003: (404, "Unknown Channel"),
    10004: (404, "Unknown Guild"),
    10007: (404, "Unknown Member"),
    10008: (404, "Unknown Message"),
    10013: (404, "Unknown User"),
    10015: (404, "Unknown Webhook"),
    10062: (404, "Unknown interaction"),
    40003: (400, "You are opening direct messages too fast"),
    40005: (413, "Request entity too large"),
    40060: (400, "Interaction has already been acknowledged."),
    50001: (403, "Missing Access"),
    50003: (403, "Cannot execute action on a DM channel"),
    50005: (403, "Cannot edit a message authored by another user"),
    50006: (400, "Cannot send an empty message"),
    50007: (403, "Cannot send messages to this user"),
    50008: (400, "Cannot send messages in a non-text channel"),
    50013: (403, "Missing Permissions"),
    50016: (400, "Provided too few or too many messages to delete."),
    50021: (403, "Cannot execute action on a system message"),
    50024: (400, "Cannot execute action on this channel type"),
    50027: (401, "Invalid Webhook Token"),
    50034: (400, "You can only bulk delete messages that are under 14 days old."),
    50035: (400, "Invalid Form Body"),
    50083: (400, "Thread is archived"),
    50278: (403, "Cannot send messages to this user due to having no mutual guilds"),
    160002: (403, "Cannot reply without permission to read message history"),
    160005: (403, "Thread is locked"),
    200000: (400, "Message was blocked by automatic moderation"),
}


class Refusal(Exception):
    """An error reply: `Refusal(50013)`, or `Refusal(status=503)` for one without a code."""

    def __init__(self, code=0, status=None, headers=None, **body):
        usual_status, message = REFUSALS.get(code, (400, f"{status}: Error"))
        self.status = status or usual_status
        self.headers = headers or {}
        self.body = {"code": code, "message": message, **body}
        super().__init__(self.body)


class Impossible(AssertionError):
    """The test asked for something that Discord's client would not let a person do."""


class NoAnswer(AssertionError):
    """The bot did not acknowledge an interaction in time."""


def require(condition, field, problem):
    """Refuse a request body, naming the field as Discord does."""
    if not condition:
        raise Refusal(50035, errors={field: {"_errors": [{"code": "INVALID", "message": problem}]}})


def require_length(field, value, most, least=0):
    """Check a list or a text, and return its length. Text counts in code points, once trimmed."""
    length = len(value.strip() if isinstance(value, str) else value or ())
    require(least <= length <= most, field, f"Must be {least} to {most} in length, not {length}.")
    return length


def require_unique(field, values):
    require(len(set(values)) == len(values), field, "Values cannot be duplicated.")
