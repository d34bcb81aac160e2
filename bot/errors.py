"""The one error type that people see."""


class UserError(Exception):
    """Something its reader can mend. The message is one line that names the cause and the fix."""
