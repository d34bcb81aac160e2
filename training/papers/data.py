"""The labelled posts under study: Davidson's tweets, or the operator's file."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

from bot.errors import UserError
from bot.tables.rows import quoted
from classifier.lexicon import Lexicon
from classifier.normalise import Normalised, normalise
from training.corpora import Corpora
from training.corpora.readers import Split, unmask
from training.examples import Example, parse_label, read_examples, require_both_classes
from training.papers.teh_cheng.keywords import holds_keyword

MAX_GROUPS = 50
NO_GROUP = "(none)"
_PROFANITY_COLUMNS = ("profanity", "profane")
# A no-break space would hide a keyword of two words.
_ODD_SPACE = re.compile(r"[^\S\n]")
# Dealt out in turn, so that a few rows already reach every part.
_DEAL: tuple[Split, ...] = ("train", "test", "dev", "train", "train", "test") + ("train",) * 4


@dataclass(frozen=True)
class Post:
    # As it stands in the file, which is what the papers' keyword counts rest on.
    raw: str
    hate: bool
    # The thesis's second label; None where the file has no such column.
    profanity: bool | None = None
    group: str = ""
    split: Split = "train"

    @cached_property
    def text(self) -> str:
        return unmask(self.raw)

    @cached_property
    def normalised(self) -> Normalised:
        return normalise(self.text)

    @cached_property
    def screened(self) -> bool:
        """By Teh and Cheng's keywords."""
        return holds_keyword(self.raw)

    @cached_property
    def in_lexicon(self) -> bool:
        return bool(Lexicon.load().find(self.normalised))


@dataclass(frozen=True)
class Dataset:
    name: str
    posts: list[Post]
    is_own: bool

    @property
    def has_profanity(self) -> bool:
        return self.posts[0].profanity is not None

    @property
    def has_groups(self) -> bool:
        return any(post.group for post in self.posts)


def read_davidson(corpora: Corpora) -> Dataset:
    """Offensive, whether hateful or not, stands in for profanity."""
    posts = [
        Post(row.text, row.kind == "hate", row.kind != "neither", row.kind, row.split)
        for row in corpora.as_published("davidson")
    ]
    return Dataset("Davidson", posts, is_own=False)


def read_file(path: Path, by: str | None = None, *, needs_groups: bool = False) -> Dataset:
    """`by` is the column of groups, which the file may lack unless `needs_groups` is set."""
    named = [by] if by else []
    examples = read_examples(
        path,
        columns=named if needs_groups else [],
        optional=[*_PROFANITY_COLUMNS, *named],
    )
    if not examples:
        raise UserError(f"{path} holds no examples: add rows with a text and a label.")
    require_both_classes(examples, path)
    groups = _groups(examples, by, path) if by else [""] * len(examples)
    posts = [
        Post(_ODD_SPACE.sub(" ", example.text).strip(), example.hate, profanity, group)
        for example, profanity, group in zip(
            examples, _profanity(examples, path), groups, strict=True
        )
    ]
    return Dataset(path.name, _split(posts), is_own=True)


def _profanity(examples: list[Example], path: Path) -> list[bool | None]:
    for column in _PROFANITY_COLUMNS:
        if any(example.cells[column].strip() for example in examples):
            return [
                _is_profane(example.cells[column], f"{path}, row {example.row}, {column}")
                for example in examples
            ]
    return [None] * len(examples)


def _is_profane(cell: str, where: str) -> bool:
    if worded := re.fullmatch(r"(no[nt]?[\s_-]?)?profan(e|ity)", cell.strip().casefold()):
        return not worded[1]
    try:
        return parse_label(cell, where)
    except UserError as error:
        fault = f"unknown label {quoted(cell)}" if cell.strip() else "no label"
        raise UserError(f"{where}: {fault}. Use 1 or 0, or yes or no.") from error


def _groups(examples: list[Example], column: str, path: Path) -> list[str]:
    """Names that differ only in case or spacing are one group, under its commonest spelling."""
    cells = [" ".join(example.cells[column].split()) for example in examples]
    spellings: dict[str, str] = {}
    for cell, _ in Counter(cells).most_common():
        spellings.setdefault(cell.casefold(), cell)
    if len(spellings) > MAX_GROUPS:
        raise UserError(
            f"{path} has {len(spellings):,} different values under {quoted(column)}, and at most "
            f"{MAX_GROUPS} can be compared: merge some, or name another column with --by."
        )
    return [spellings[cell.casefold()] or NO_GROUP for cell in cells] if any(cells) else cells


def _split(posts: list[Post]) -> list[Post]:
    """Seven tenths train, one dev and two test, of each kind of row, whatever the file's order."""

    def kind(post: Post) -> tuple[bool, bool, bool]:
        return post.hate, post.screened, bool(post.profanity)

    shuffled = sorted(posts, key=lambda post: (post.raw, kind(post)))
    Random(0).shuffle(shuffled)
    dealt: Counter[tuple[bool, bool, bool]] = Counter()
    split = []
    for post in shuffled:
        split.append(replace(post, split=_DEAL[dealt[kind(post)] % len(_DEAL)]))
        dealt[kind(post)] += 1
    return split
