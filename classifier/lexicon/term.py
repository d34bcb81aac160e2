"""A word or phrase to screen for."""

from dataclasses import dataclass

from classifier.verdict import Category, Severity


@dataclass(frozen=True, slots=True)
class Term:
    word: str
    category: Category
    severity: Severity
