"""The model card: what a bundle was made from, how it measures, and where it fails."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from classifier.bundle import MODEL_CARD, Bundle
from training.corpora import SOURCES
from training.evaluation.tables import Table

_PURPOSE = """\
Scores English chat messages for hate, meaning an attack on people for their race, ethnicity,
nationality, religion, gender, gender identity, sexuality or disability, and for offence. It is
meant to help moderators, whose review can overturn it, and not to judge people.
"""
_OWN_DATA = """\
The labels above are the work of each corpus's authors and annotators. The project adds harmless
text that is model-written and model-labelled, and variants of corpus rows made by rule. Those
variants and many corpus rows are also model-labelled, by the teacher named in the recipe. Offence
is partly learnt from the scores of [Detoxify's model](https://huggingface.co/unitary/toxic-bert).
All three pretrained models are under Apache 2.0.
"""
_WEAKNESSES = """\
- It reads one message, in English, with no thread, image or author. It cannot know who may
  reclaim a slur, and it misses hate that needs context or a coded word that it has not met.
- Quoting hate to oppose it, and reclaimed slurs, cause most of its false alarms. An objection
  wrapped around a hateful claim can also get that claim past it.
- The corpora come from Twitter, Reddit, Gab and people writing to fool a model, not from Discord.
  Davidson's labels are known to be biased against African-American English.
- Scores are calibrated for traffic of which about 1% is hate. Where hate is commoner, they are low.
- HateCheck is made from templates, and its makers also made Dynahate, the main training set.
  Expect less on real messages than HateCheck suggests.
"""


def write_card(
    bundle: Bundle, folder: Path, tables: Sequence[Table] = (), plots: Sequence[Path] = ()
) -> Path:
    about = bundle.recipe | {f"{a} from": at for a, at in asdict(bundle.thresholds).items()}
    recipe = Table("Recipe", ["Setting", "Value"], [[k, str(v)] for k, v in about.items()])
    corpora = Table(
        "Corpora",
        ["Corpus", "Use", "Licence", "Credit"],
        [
            [
                f"[{s.title}]({s.home})",
                "train" if s.trains else "evaluate only",
                s.licence,
                s.credit,
            ]
            for s in SOURCES.values()
        ],
    )
    figures = [table.markdown() for table in tables] or ["Not measured yet.\n"]
    sections = [
        f"# hatescreen model {bundle.model}\n",
        _PURPOSE,
        "## Figures\n",
        "From `python -m training.evaluate`. Flagged means any action but `none`.\n",
        *figures,
        *(f"![{plot.stem}]({plot.name})\n" for plot in plots),
        "## Known weaknesses\n",
        _WEAKNESSES,
        "## How it was made\n",
        recipe.markdown(),
        corpora.markdown(),
        _OWN_DATA,
    ]
    (folder / MODEL_CARD).write_text("\n".join(sections), "utf-8")
    return folder / MODEL_CARD
