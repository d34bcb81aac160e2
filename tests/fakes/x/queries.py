"""The part of X's query language that keyword rules use."""

import re

_TOKEN = re.compile(r'\s*("(?:[^"\\]|\\.)*"|[()]|[^\s()"]+)')
_OPERATORS = {
    "is:retweet": lambda post: post.is_repost,
    "is:reply": lambda post: post.parent is not None,
}


class BadQuery(Exception):
    pass


def _words(text):
    return " " + " ".join(re.findall(r"\w+|[\U0001f000-\U0001faff]", text.lower())) + " "


def compile_query(query):
    """A test of whether a post matches. Matching is by token, and blind to case."""
    tokens = _TOKEN.findall(query)
    if _TOKEN.sub("", query).strip():
        raise BadQuery("unbalanced quotation marks")
    matches = _any_of(tokens)
    if tokens:
        raise BadQuery(f"extraneous input {tokens[0]!r}")
    return matches


def _any_of(tokens):
    options = [_all_of(tokens)]
    while tokens[:1] == ["OR"]:
        tokens.pop(0)
        options.append(_all_of(tokens))
    return lambda post: any(option(post) for option in options)


def _all_of(tokens):
    terms = []
    while tokens and tokens[0] not in ("OR", ")"):
        terms.append(_term(tokens))
    if not terms:
        raise BadQuery("an empty clause")
    return lambda post: all(term(post) for term in terms)


def _term(tokens):
    token = tokens.pop(0)
    if token == "(":
        group = _any_of(tokens)
        if not tokens or tokens.pop(0) != ")":
            raise BadQuery("missing ')'")
        return group
    if token.startswith("-"):
        tokens[:0] = [token[1:]] if token[1:] else []
        negated = _term(tokens)
        return lambda post: not negated(post)
    if token in _OPERATORS:
        return _OPERATORS[token]
    if ":" in token and not token.startswith('"'):
        raise BadQuery(f"reference to invalid operator {token!r}")
    phrase = _words(token)
    if not phrase.strip():
        raise BadQuery("a phrase must hold at least one token")
    return lambda post: phrase in _words(post.text)
