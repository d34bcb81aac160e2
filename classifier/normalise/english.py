"""The English word list."""

from functools import cache
from importlib.resources import files


@cache
def english() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("english.txt").read_text("utf-8").split())
