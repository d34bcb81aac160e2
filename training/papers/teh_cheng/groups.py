"""Figure 1 and its chi-square test: do groups swear in different ways?"""

from collections import Counter

from scipy.stats import chi2_contingency

from bot.charts import Bars
from bot.moderation.rates.estimate import counted
from classifier.verdict import Category
from training.evaluation.tables import Table
from training.papers.data import Post
from training.papers.study import Study
from training.papers.teh_cheng.equations import Probabilities, share
from training.papers.teh_cheng.keywords import category_of

_PLOTTED_GROUPS = 6
# The test's usual condition: at most a fifth of the cells expect fewer than five texts.
_SMALL_COUNT, _MOST_SMALL = 5, 0.2


def compare_groups(study: Study) -> None:
    if not study.data.has_groups:
        study.note("The file has no group column, so the groups are its labels. See --by.")
    elif not study.data.is_own:
        study.note("Davidson's tweets name no country, so the groups are its three classes.")
    groups: dict[str, list[Post]] = {}
    for post in study.data.posts:
        groups.setdefault(post.group or ("hate" if post.hate else "not hate"), []).append(post)
    counts = {
        name: Counter(filter(None, (category_of(post.raw) for post in groups[name])))
        for name in sorted(groups, key=lambda name: (-len(groups[name]), name))
    }

    rows = []
    study.figures["groups"] = {}
    for name, found in counts.items():
        posts = groups[name]
        rates = Probabilities.count([p.hate for p in posts], [p.screened for p in posts])
        study.figures["groups"][name] = {"rows": len(posts), "rates": rates, "categories": found}
        commonest = [f"{_name(kind)} {n / found.total():.0%}" for kind, n in found.most_common(3)]
        shares = map(share, (rates.f, rates.h_given_f, rates.h_given_not_f))
        rows.append([name, f"{len(posts):,}", *shares, ", ".join(commonest)])
    header = ["Group", "Texts", "prob(f)", "prob(h|f)", "prob(h|not f)", "Commonest categories"]
    study.show(Table("Profanity by group", header, rows))

    counts = {name: found for name, found in counts.items() if found}
    _chi_square(study, list(counts.values()))
    panels = [
        Bars(name[:60], percent=True, bars=[(_name(k), counted(c[k], c.total())) for k in Category])
        for name, c in list(counts.items())[:_PLOTTED_GROUPS]
    ]
    if panels:
        study.plot("figure-1", panels)


def _chi_square(study: Study, counts: list[Counter[Category]]) -> None:
    used = [category for category in Category if any(group[category] for group in counts)]
    if len(counts) < 2 or len(used) < 2:
        study.figures["chi_square"] = None
        study.note("No chi-square test: it needs two groups with keywords, of two categories.")
        return
    table = [[group[category] for category in used] for group in counts]
    statistic, p, freedom, expected = chi2_contingency(table, correction=False)
    is_sound = bool((expected < _SMALL_COUNT).mean() <= _MOST_SMALL)
    study.figures["chi_square"] = {
        "statistic": float(statistic),
        "degrees_of_freedom": int(freedom),
        "p": float(p),
        "enough_texts": is_sound,
    }
    verdict = "the groups differ" if p < 0.05 else "no difference is shown"
    if not is_sound:
        verdict = "too few texts in many cells to rely on it"
    study.note(
        f"Chi-square {statistic:,.1f} on {freedom} degrees of freedom, "
        f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}: {verdict}. "
        "The paper found p < 0.05 between its three countries."
    )


def _name(category: Category) -> str:
    return category.replace("_", " ")
