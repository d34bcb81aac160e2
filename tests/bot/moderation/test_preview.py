import random
from collections import Counter

import pytest

from bot.moderation import preview
from classifier.verdict import Action, Thresholds
from tests.bot.harness import message
from tests.support import ScriptedClassifier


async def test_a_preview_agrees_with_a_plain_replay(core):
    community = await core.configure(mode="watch")
    draw = random.Random(1)
    scores = [round(draw.random() ** 8, 4) for _ in range(400)]
    core.moderation.worker.platforms.clear()
    core.submit(*(message(f"score:{score:.4f}") for score in scores))
    await core.settle()
    past = await preview.recall(core.db, community, ScriptedClassifier.thresholds)
    # Cases replay exactly; below the old review threshold, a band's messages are estimated.
    for levels, error in [((0.5, 0.75, 0.9), 0), ((0.63, 0.71, 0.97), 0), ((0.12, 0.33, 0.6), 4)]:
        exact = dict(zip(("review", "warn", "delete"), levels, strict=True))
        settings = community.settings.changed(rules={"hate": exact})
        replayed = Counter(map(Thresholds(*levels).action_for, scores))
        expected = {action: replayed[action] for action in Action}
        found = preview.effect(past, community, settings).actions
        assert found == pytest.approx(expected, abs=error + 1e-6)
