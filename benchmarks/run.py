"""What the parts of one run share."""

import json
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks import machine, peers
from benchmarks.chat import Chat, Times
from bot.config import load_config
from classifier import Classifier
from training.corpora import Corpora
from training.evaluation.tables import Figure


@dataclass
class Run:
    scratch: Path
    scale: float
    dev: bool
    # Those with a target, gathered for the closing table.
    figures: list[Figure] = field(default_factory=list)

    @cached_property
    def corpora(self) -> Corpora:
        return Corpora(load_config().data_dir / "corpora")

    @cached_property
    def chat(self) -> Chat:
        return Chat.load(self.corpora, self.scale, self.dev)

    @cached_property
    def classifier(self) -> Classifier:
        """For preparing a measure. It is never the one that is timed."""
        return Classifier.load()

    @cached_property
    def detoxify(self) -> Times:
        return machine.on_one_core(peers.detoxify, self.chat)

    def sized(self, full: int, least: int = 1) -> int:
        return max(round(full * self.scale), least)

    def new_install(self, **settings: Any) -> Path:
        """A folder with a config.yaml, whose data_dir is beside it."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "config.yaml").write_text(json.dumps({"data_dir": "data", **settings}))
        return folder

    def against_detoxify(self, name: str, ours: Times, at_least: float) -> list[list[str]]:
        """Note a target, and give its two rows."""
        ratio = self.chat.of_mix(self.detoxify) / self.chat.of_mix(ours)
        self.figures.append(Figure(f"{name}: times Detoxify", ratio, at_least, style=",.0f"))
        return [
            self.chat.rates(name, ours),
            self.chat.ratios("... times Detoxify", ours, self.detoxify),
        ]
