"""The paper's screen: a keyword anywhere in the text, in any case, even inside another word."""

from pathlib import Path

from classifier.normalise.english import read_lists
from classifier.verdict import Category

KEYWORDS = {
    keyword.lower(): Category(category)
    for category, keywords in read_lists(Path(__file__).with_suffix(".toml")).items()
    for keyword in keywords
}
_LONGEST_FIRST = sorted(KEYWORDS, key=len, reverse=True)


def category_of(text: str) -> Category | None:
    """That of the longest keyword, so that a text counts once, and "hole" yields to "arsehole"."""
    lowered = text.lower()
    return next((KEYWORDS[keyword] for keyword in _LONGEST_FIRST if keyword in lowered), None)


def holds_keyword(text: str) -> bool:
    return category_of(text) is not None
