"""Chapter 3: which tweets the thesis keeps, and the words that it reads in them."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

from gensim.parsing.porter import PorterStemmer

from classifier.normalise.english import english
from training.papers.data import Post
from training.papers.study import Study
from training.papers.tasks import Label, Task

_NOT_WORDS = re.compile(r"https?://\S+|www\.\S+|@\w+|<[@#][!&]?\d+>", re.IGNORECASE)
_RETWEET = re.compile(r"\bRT @")
_FUNCTION_WORDS = """
    a about above after again against all am an and any are aren as at be because been before being
    below between both but by can couldn d did didn do does doesn doing don down during each few for
    from further had hadn has hasn have haven having he her here hers herself him himself his how i
    if in into is isn it its itself just ll m me more most my myself no nor not now of off on once
    only or other our ours out over own re rt s same she should shouldn so some such t than that the
    their theirs them themselves then there these they this those through to too under until up ve
    very was wasn we were weren what when where which while who whom why will with won wouldn y you
    your yours yourself
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())
# Fewer words than this do not show their language.
_TELLING_WORDS = 4
_stem = cache(PorterStemmer().stem)


def without_links(text: str) -> str:
    """Nor mentions."""
    return _NOT_WORDS.sub(" ", text)


def letters(text: str) -> list[str]:
    """Runs of letters, in lower case: no links, mentions, numbers, emoji or punctuation."""
    return re.findall(r"[^\W\d_]+", without_links(text).lower())


def content_words(text: str) -> list[str]:
    return [word for word in letters(text) if word not in STOP_WORDS]


def stems(text: str) -> list[str]:
    return [_stem(word) for word in content_words(text)]


def reason_to_drop(post: Post, seen: set[tuple[str, ...]]) -> str | None:
    words = letters(post.text)
    if not words:
        return "without words"
    known = sum(word in english() for word in words)
    if len(words) >= _TELLING_WORDS and known < len(words) / 2:
        return "not English"
    if _RETWEET.search(post.raw):
        return "retweets"
    if tuple(words) in seen:
        return "repeats"
    seen.add(tuple(words))
    return None


def cleaned_tasks(study: Study) -> list[Task]:
    """Only training rows are dropped, so that every topic is tested on the same rows."""
    labels: list[Label] = ["hate"]
    if study.data.has_profanity:
        labels.append("profanity")
    else:
        study.note("The file has no profanity column, so only hate is learnt.")
    if not study.data.is_own:
        study.note("Davidson's tweets have no label for profanity: offensive or hate stands in.")

    whole = Task.of(study.data)
    seen: set[tuple[str, ...]] = set()
    reasons = [reason_to_drop(post, seen) for post in whole.train]
    kept = [post for post, reason in zip(whole.train, reasons, strict=True) if not reason]
    study.figures["dropped"] = dropped = Counter(filter(None, reasons))
    counts = "".join(f"; {reason}: {count:,}" for reason, count in dropped.most_common())
    study.note(f"Cleaning keeps {len(kept):,} of {len(reasons):,} training rows{counts}.")
    return [
        replace(whole, label=label, train=kept).checked(f"{study.data.name}, once cleaned")
        for label in labels
    ]
