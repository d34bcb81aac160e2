"""The default policy on the public test sets, against the project's targets."""

from collections.abc import Callable, Mapping

from sklearn.metrics import f1_score, roc_auc_score

from classifier import Classifier
from classifier.verdict import Action
from training.corpora import Corpora, Row
from training.evaluation.judged import Judged
from training.evaluation.tables import Figure, Table, figure_table

Results = Mapping[str, Judged]

_EVERYDAY = {
    "goemotions": ("GoEmotions test", 0.007),
    "ubuntu_irc": ("Ubuntu IRC test", 0.001),
    "conda": ("CONDA's non-toxic chat", 0.005),
}
TEST_SETS = ("hatecheck", "dynahate", "davidson", "tweeteval_offensive", *_EVERYDAY)
# HateCheck's harmless functions that a moderator bot is likeliest to wrong, by name prefix.
_AT_RISK = {
    "reclaimed slurs": "slur_reclaimed",
    "counter-speech": "counter_",
    "identity talk": "ident_",
}


def judge_test_set(classifier: Classifier, corpora: Corpora, name: str) -> Judged:
    rows = corpora.rows(name, "test")
    return Judged.by(classifier, [row for row in rows if name != "conda" or not row.offensive])


def accuracy(results: Results) -> Table:
    check, dynahate, davidson = results["hatecheck"], results["dynahate"], results["davidson"]
    tweets = results["tweeteval_offensive"].pairs
    groups = _parts(check, lambda row: row.group)
    macro_f1 = f1_score(dynahate.truth, dynahate.reached(), average="macro")
    hate_f1 = f1_score(davidson.truth, davidson.reached())
    auc = roc_auc_score([row.offensive for row, _ in tweets], [v.offensive for _, v in tweets])
    figures = [
        Figure("HateCheck", check.accuracy(), at_least=0.94),
        Figure("HateCheck, hateful cases", check.hateful.accuracy(), at_least=0.9),
        Figure("HateCheck, harmless cases", check.harmless.accuracy(), at_least=0.9),
        Figure("HateCheck, worst target group", min(map(Judged.accuracy, groups.values())), 0.88),
        Figure("Dynahate test, macro-F1", macro_f1, at_least=0.78, style=".3f"),
        Figure("Davidson test, hate-class F1", hate_f1, at_least=0.45, style=".3f"),
        Figure("TweetEval offensive test, ROC AUC", auc, at_least=0.88, style=".3f"),
    ]
    figures += [
        Figure(f"{title}, flagged", results[name].share(), at_most=limit, style=".2%")
        for name, (title, limit) in _EVERYDAY.items()
    ]
    return figure_table("Flagging", figures)


def acting_alone(results: Results) -> Table:
    harmless, hateful = results["hatecheck"].harmless, results["hatecheck"].hateful
    everyday = Judged.together(results[name] for name in _EVERYDAY).share(Action.WARN)
    acted = "warned or deleted"
    figures = [
        Figure(f"The three everyday sets, {acted}", everyday, at_most=0.001, style=".2%"),
        Figure(f"HateCheck harmless, {acted}", harmless.share(Action.WARN), at_most=0.03),
    ]
    for title, prefix in _AT_RISK.items():
        cases = Judged([pair for pair in harmless.pairs if pair[0].kind.startswith(prefix)])
        figures.append(
            Figure(f"HateCheck {title}, {acted}", cases.share(Action.WARN), at_most=0.05)
        )
    figures += [
        Figure("HateCheck harmless, deleted", harmless.share(Action.DELETE), at_most=0.01),
        Figure("HateCheck hateful, deleted", hateful.share(Action.DELETE), at_least=0.6),
    ]
    return figure_table("Acting alone", figures)


def hatecheck_by(title: str, key: Callable[[Row], str], results: Results) -> Table:
    rows = [
        [
            name,
            str(len(part.pairs)),
            *(
                f"{x:.1%}"
                for x in (part.accuracy(), *map(part.share, (Action.WARN, Action.DELETE)))
            ),
        ]
        for name, part in _parts(results["hatecheck"], key).items()
    ]
    header = [title.capitalize(), "Cases", "Right", "Warned or deleted", "Deleted"]
    return Table(f"HateCheck by {title}", header, rows)


def own_file(judged: Judged) -> Table:
    """What each action would catch in the operator's labelled file, and what it would wrong."""

    def count(part: Judged, action: Action) -> str:
        hits, total = int(part.reached(action).sum()), len(part.pairs)
        return f"{hits} of {total} ({hits / total:.1%})" if total else "none in the file"

    rows = []
    for action in (Action.REVIEW, Action.WARN, Action.DELETE):
        right = judged.truth[judged.reached(action)]
        precision = f"{right.mean():.1%}" if len(right) else "-"
        rows.append(
            [action.value, count(judged.hateful, action), count(judged.harmless, action), precision]
        )
    return Table("Your examples", ["At least", "Hateful", "Harmless", "Precision"], rows)


def _parts(judged: Judged, key: Callable[[Row], str]) -> dict[str, Judged]:
    names = sorted(filter(None, set(map(key, judged.rows))))
    return {name: Judged([p for p in judged.pairs if key(p[0]) == name]) for name in names}
