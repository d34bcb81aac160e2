import asyncio
import threading
from contextlib import closing

from bot.domain.community import Community
from bot.domain.settings import Settings
from bot.moderation import own_words
from bot.moderation.judge import LONG, Judge
from classifier.verdict import Action
from tests.bot.harness import HOME, message
from tests.support import HATEFUL, ScriptedClassifier


async def test_short_texts_pass_long_ones():
    go = threading.Event()

    class SlowOnLong(ScriptedClassifier):
        def classify(self, text):
            assert len(text) <= LONG or go.wait(30)
            return super().classify(text)

        def explain(self, text):
            self.classify(text)
            return super().explain(text)

    with closing(Judge(SlowOnLong())) as judge:
        essay = (message("la " * LONG), Community(HOME))
        work = (judge.judge([essay]), judge.judge_aside(*essay), judge.explain("la " * LONG))
        long = asyncio.gather(*work)
        await asyncio.sleep(0)
        [short] = await judge.judge([(message(HATEFUL), Community(HOME))])
        assert await judge.explain(HATEFUL)
        assert short.decision.action is Action.DELETE and not long.done()
        go.set()
        await long


async def test_a_word_list_is_prepared_again_only_when_it_changes(monkeypatch):
    prepared = []
    prepare = own_words._lexicon
    monkeypatch.setattr(own_words, "_lexicon", lambda ws: prepared.append([*ws]) or prepare(ws))

    async def action(**settings):
        community = Community(HOME, settings=Settings.checked(**settings))
        [judgement] = await judge.judge([(message("you turnip"), community)])
        return judgement.decision.action

    with closing(Judge(ScriptedClassifier())) as judge:
        assert await action(words={"turnip": "warn"}) is Action.WARN
        assert await action(words={"turnip": "warn"}, dms=True) is Action.WARN
        assert prepared.count(["turnip"]) == 1
        assert await action(words={"swede": "warn"}) is Action.NONE
        assert await action(words={"turnip": "warn"}, allowed_words={"you turnip"}) is Action.NONE
