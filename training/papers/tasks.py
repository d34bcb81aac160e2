"""What a model is asked to learn: one label, on rows to train on, choose on and test on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bot.errors import UserError
from training.mixture.held_out import fingerprint
from training.papers.data import Dataset, Post

Label = Literal["hate", "profanity"]
_LEAST = {"train": 5, "dev": 1, "test": 2}


@dataclass(frozen=True)
class Task:
    label: Label
    train: list[Post]
    dev: list[Post]
    test: list[Post]

    @staticmethod
    def of(dataset: Dataset, label: Label = "hate") -> "Task":
        """A text that is also in dev or test is not trained on."""
        train, dev, test = ([p for p in dataset.posts if p.split == split] for split in _LEAST)
        held_out = {fingerprint(post.normalised.text) for post in dev + test}
        unseen = [post for post in train if fingerprint(post.normalised.text) not in held_out]
        return Task(label, unseen, dev, test).checked(dataset.name)

    def answer(self, post: Post) -> bool:
        return post.hate if self.label == "hate" else bool(post.profanity)

    def truth(self, posts: Sequence[Post]) -> NDArray[np.bool_]:
        return np.array([self.answer(post) for post in posts], bool)

    def where(self, wanted: Callable[[Post], bool]) -> "Task":
        parts = self.train, self.dev, self.test
        return Task(self.label, *(list(filter(wanted, posts)) for posts in parts))

    def sizes(self) -> dict[str, dict[str, int]]:
        return {
            part: {"rows": len(posts), self.label: sum(map(self.answer, posts))}
            for part in _LEAST
            for posts in [getattr(self, part)]
        }

    def checked(self, source: str) -> "Task":
        for part, size in self.sizes().items():
            yes = size[self.label]
            if min(yes, size["rows"] - yes) < _LEAST[part]:
                raise UserError(
                    f"Too few rows in {source}: the {part} part has {yes} with {self.label} and "
                    f"{size['rows'] - yes} without, and needs {_LEAST[part]} of each. Add more, "
                    "and different ones: a text that is tested on is not trained on."
                )
        return self
