"""Chapter 4: hashtags, the words of hateful texts, and the shares of hate and profanity."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from wordcloud import WordCloud

from bot.charts import Bars
from training.evaluation.tables import Table
from training.papers.data import Post
from training.papers.study import Study
from training.papers.thesis import published
from training.papers.thesis.cleaning import content_words, without_links

# By hate, and by profanity.
KINDS = {
    (True, False): "Hate only",
    (False, True): "Profanity only",
    (True, True): "Both",
    (False, False): "Neither",
}
_HASHTAG = re.compile(r"(?<![\w&])#\w*[^\W\d]\w*")
_TOP_HASHTAGS, _TOP_WORDS, _CLOUD_WORDS, _LONGEST_WORD = 10, 15, 100, 30


def run(study: Study) -> None:
    posts = study.data.posts
    by_column = study.data.is_own and study.data.has_profanity
    study.figures["profanity_from"] = "column" if by_column else "lexicon"
    study.note(f"Profanity is by {'the file' if by_column else 'the lexicon of hatescreen'}.")

    def is_profane(post: Post) -> bool:
        return bool(post.profanity) if by_column else post.in_lexicon

    _shares(study, [KINDS[post.hate, is_profane(post)] for post in posts])
    hateful = _texts_holding(content_words, (post for post in posts if post.hate))
    _top(study, "hashtags", "Hashtag", _texts_holding(_hashtags, posts), _TOP_HASHTAGS)
    _top(study, "hateful-words", "Word of hateful texts", hateful, _TOP_WORDS)

    clean = (post for post in posts if not post.hate and not is_profane(post))
    for name, counts in {
        "all": _texts_holding(content_words, posts),
        "hate": hateful,
        "profanity": _texts_holding(content_words, filter(is_profane, posts)),
        "neither": _texts_holding(content_words, clean),
    }.items():
        if fitting := {word: n for word, n in counts.items() if len(word) <= _LONGEST_WORD}:
            cloud = WordCloud(
                width=800,
                height=400,
                max_words=_CLOUD_WORDS,
                background_color="white",
                random_state=0,
            )
            cloud.generate_from_frequencies(fitting).to_file(study.plot_path(f"cloud-{name}"))


def _hashtags(text: str) -> list[str]:
    return _HASHTAG.findall(without_links(text).lower())


def _texts_holding(split: Callable[[str], list[str]], posts: Iterable[Post]) -> Counter[str]:
    counts = Counter(word for post in posts for word in set(split(post.text)))
    # Ties then fall in the same order on every run.
    return Counter(dict(sorted(counts.items())))


def _top(study: Study, key: str, heading: str, counts: Counter[str], size: int) -> None:
    top = counts.most_common(size)
    study.figures[key.replace("-", "_")] = dict(top)
    title = f"Top {key.replace('-', ' ')}"
    study.show(Table(title, [heading, "Texts"], [[word, f"{count:,}"] for word, count in top]))
    study.plot(key, [Bars(title, bars=top, empty="None found")])


def _shares(study: Study, kinds: list[str]) -> None:
    whole = Counter(kinds)
    groups: dict[str, Counter[str]] = {}
    for post, kind in zip(study.data.posts, kinds, strict=True):
        if post.group:
            groups.setdefault(post.group, Counter())[kind] += 1
    groups = dict(sorted(groups.items(), key=lambda item: (-item[1].total(), item[0])))

    def shares(counts: Counter[str]) -> dict[str, float]:
        return {kind: counts[kind] / counts.total() for kind in KINDS.values()}

    rows = [
        [name, f"{counts.total():,}", *(f"{share:.2%}" for share in shares(counts).values())]
        for name, counts in [("All texts", whole), *groups.items()]
    ]
    rows.append([published.HEADING, "", "", "", "", f"{published.NEITHER:.2%}"])
    study.figures["shares"] = shares(whole)
    study.figures["categories"] = {
        name: {"rows": counts.total(), **shares(counts)} for name, counts in groups.items()
    }
    study.show(Table("Hate and profanity", ["Category", "Texts", *KINDS.values()], rows))
    study.plot("shares", [Bars("Share of all texts", percent=True, bars=[*shares(whole).items()])])

    # The thesis's Figures 4.5 to 4.8: what each kind of text is made of.
    panels = [
        Bars(
            f"{kind}, by category",
            percent=True,
            bars=[(name, n[kind] / whole[kind]) for name, n in groups.items() if n[kind]],
        )
        for kind in KINDS.values()
        if whole[kind]
    ]
    if groups:
        study.plot("categories", panels)
