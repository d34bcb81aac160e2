"""One line of `hatescreen doctor`."""

from typing import NamedTuple


class Finding(NamedTuple):
    ok: bool
    subject: str
    # What was found and, if that is not `ok`, how to fix it.
    detail: str
