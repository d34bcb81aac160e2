"""Other people's classifiers, each called as its own documentation shows."""

import time
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from benchmarks.chat import Chat, Times
from training.detoxify import DETOXIFY

# What the detoxify package does to give one answer.
DETOXIFY_COLD = f"""
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained({DETOXIFY!r})
model = AutoModelForSequenceClassification.from_pretrained({DETOXIFY!r})
with torch.inference_mode():
    print(model(**tokenizer("well shit, nice one", return_tensors="pt")).logits.sigmoid())
"""
_BATCH = 16
# The peers are slow, so each is timed on about one message in this many.
_EVERY = 20


def time_sets(chat: Chat, judge: Callable[[Sequence[str]], Any], every: int = 1) -> Times:
    judge(chat.warm_up[::every])
    times = {}
    for name, texts in chat.sets.items():
        sample = texts[::every]
        started = time.perf_counter()
        judge(sample)
        times[name] = (time.perf_counter() - started) / len(sample)
    return times


def detoxify(chat: Chat) -> Times:
    """Each whole set is sorted and cut into batches, which leaves it next to no padding."""
    torch, transformers = import_module("torch"), import_module("transformers")
    torch.set_num_threads(1)
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(DETOXIFY)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(DETOXIFY)

    def seconds_each(texts: list[str]) -> float:
        ordered = sorted(texts, key=lambda text: len(tokenizer(text).input_ids))
        batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
        step = min(_EVERY, max(len(batches) // 4, 1))
        sample = batches[step // 2 :: step]
        started = time.perf_counter()
        with torch.inference_mode():
            for batch in sample:
                model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
        return (time.perf_counter() - started) / sum(map(len, sample))

    seconds_each(chat.warm_up[:_BATCH])
    return {name: seconds_each(texts) for name, texts in chat.sets.items()}


def alt_profanity_check(chat: Chat) -> Times:
    predict = import_module("profanity_check").predict_prob
    return time_sets(chat, lambda texts: [predict([text]) for text in texts], _EVERY)


def better_profanity(chat: Chat) -> Times:
    screen = import_module("better_profanity").profanity.contains_profanity
    return time_sets(chat, lambda texts: list(map(screen, texts)), _EVERY)
