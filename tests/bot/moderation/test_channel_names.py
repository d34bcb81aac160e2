from dataclasses import replace
from datetime import timedelta

from bot import clock
from bot.moderation.channel_names import ChannelNames
from tests.bot.harness import GENERAL, HOME, message


def test_a_name_is_written_again_only_if_it_changed_or_was_lost(monkeypatch):
    names = ChannelNames()

    def write(name, commits=True):
        news = names.news([replace(message("hi"), place=replace(GENERAL, channel_name=name))])
        if commits:
            names.stored(news)
        return news.get((HOME, GENERAL.channel_id))

    assert write("a", commits=False) == "a"
    assert [write(name) for name in "aaba"] == ["a", None, "b", "a"]
    tomorrow = clock.now() + timedelta(days=1)
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    assert write("a") == "a"
