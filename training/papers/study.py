"""One run of one topic: what it was given, and where its findings go."""

import asyncio
import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.text import Text

from bot import charts
from bot.config import Config
from bot.models import active_bundle
from classifier import Classifier
from classifier.verdict import Action, Verdict
from training.corpora import Corpora
from training.evaluation.tables import Table
from training.papers.data import Dataset, Post
from training.papers.scoring import Result, Scores, Triple, baselines, measure, results_table
from training.papers.tasks import Task

_PIPED_WIDTH = 140


@dataclass
class Study:
    topic: str
    data: Dataset
    output: Path
    config: Config
    corpora: Corpora
    encoder: str | None = None
    vectors: Sequence[Path] = ()
    # Whatever a topic puts here goes into TOPIC.json, beside what it has shown.
    figures: dict[str, Any] = field(default_factory=dict)
    _tables: list[Table] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)
    _plots: list[str] = field(default_factory=list)
    _verdicts: dict[str, Verdict] = field(default_factory=dict)

    def show(self, table: Table) -> None:
        self._tables.append(table)
        rows = [[_printable(cell) for cell in row] for row in table.rows]
        self._console.print(Table(_printable(table.title), table.header, rows))

    def note(self, sentence: str) -> None:
        self._notes.append(sentence)
        self._console.print(Text(_printable(sentence)))

    def plot_path(self, name: str) -> Path:
        self._plots.append(f"{self.topic}-{name}.png")
        return self.output / self._plots[-1]

    def plot(self, name: str, panels: Sequence[charts.Bars]) -> None:
        self.plot_path(name).write_bytes(asyncio.run(charts.render(panels, "png")))

    def compare(
        self, key: str, title: str, task: Task, results: list[Result], published: str
    ) -> None:
        """Report a paper's models beside hatescreen's own, and beside doing nothing."""
        results = [*results, measure("hatescreen", task, self.served(task))]
        everything = results + baselines(task)
        self.figures[key] = {"sizes": task.sizes(), "results": everything}
        self.show(results_table(title, task, everything, published))
        bars = [(result.model, result.tuned.test.f1) for result in results]
        heading = f"{task.label.capitalize()}-class F1, at a threshold chosen on dev"
        self.plot(key, [charts.Bars(heading, percent=True, bars=bars)])

    def served(self, task: Task) -> Scores:
        """The model that the bot serves. Its offensive score answers for profanity."""
        dev, test = self._classify(task.dev), self._classify(task.test)
        if task.label == "hate":
            flagged = np.array([verdict.action is not Action.NONE for verdict in test])
            return Scores(
                np.array([v.hate for v in dev]), np.array([v.hate for v in test]), flagged
            )
        offensive = np.array([verdict.offensive for verdict in test])
        return Scores(np.array([verdict.offensive for verdict in dev]), offensive, offensive >= 0.5)

    def finish(self) -> Path:
        report = {
            "topic": self.topic,
            "data": self.data.name,
            "rows": len(self.data.posts),
            "figures": _plain(self.figures),
            "tables": [asdict(table) for table in self._tables],
            "notes": self._notes,
            "plots": self._plots,
        }
        path = self.output / f"{self.topic}.json"
        path.write_text(json.dumps(report, indent=1, allow_nan=False) + "\n", "utf-8")
        return path

    def _classify(self, posts: Sequence[Post]) -> list[Verdict]:
        new = [post.text for post in posts if post.text not in self._verdicts]
        self._verdicts.update(zip(new, self._classifier.classify_many(new), strict=True))
        return [self._verdicts[post.text] for post in posts]

    @cached_property
    def _classifier(self) -> Classifier:
        classifier = Classifier.load(active_bundle(self.config))
        self.figures["hatescreen_model"] = classifier.model
        return classifier

    @cached_property
    def _console(self) -> Console:
        return Console(width=None if Console().is_terminal else _PIPED_WIDTH)


def _printable(text: str) -> str:
    """Without control codes, or characters that the terminal's encoding lacks."""
    encoding = sys.stdout.encoding
    text = text.encode(encoding, "replace").decode(encoding)
    return "".join(char if char.isprintable() else " " for char in text)


def _plain(value: Any) -> Any:
    """As JSON holds it, with every figure under its name."""
    if is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    elif isinstance(value, Triple):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
