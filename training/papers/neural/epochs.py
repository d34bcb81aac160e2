"""Which training rows each epoch holds."""

from itertools import cycle, islice
from random import Random

from training.papers.data import Post
from training.papers.tasks import Task

Epochs = list[list[Post]]
_OTHERS_PER_HATEFUL = 4


def oversampled(task: Task, epochs: int, times: int = 1) -> Epochs:
    """Every row, and each positive one `times` times."""
    return [task.train + list(filter(task.answer, task.train)) * (times - 1)] * epochs


def thinned(task: Task, epochs: int, seed: int = 0) -> Epochs:
    """Every hateful row, and the next of the others: most of a full epoch would be easy rows."""
    hateful = [post for post in task.train if post.hate]
    others = [post for post in task.train if not post.hate]
    Random(seed).shuffle(others)
    size = min(len(others), len(hateful) * _OTHERS_PER_HATEFUL)
    endless = cycle(others)
    return [hateful + list(islice(endless, size)) for _ in range(epochs)]
