import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from training.corpora import Row

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")


class Repetitive:
    def rows(self, name, split):
        return [Row(text) for text in ("gg", "GG ", f"{name} {split}", f"{name}  {split}")]


def test_the_chat_is_held_out_and_no_text_comes_twice():
    from benchmarks.chat import Chat

    chat = Chat.load(Repetitive(), scale=1, dev=False)
    assert sorted(chat.mix) == ["conda test", "gg", "goemotions test", "ubuntu_irc test"]
    assert len({*islice(chat.endless(), 100), *chat.warm_up}) == 101
    assert not any("test" in text for text in Chat.load(Repetitive(), scale=1, dev=True).mix)


def test_the_mix_weighs_each_set_by_its_size():
    from benchmarks.chat import Chat

    chat = Chat({"a": ["1", "2", "3"], "b": ["4"]}, [])
    assert chat.rates("", {"a": 0.001, "b": 0.005}) == ["", "500", "1,000", "200"]


def test_a_costly_message_is_as_large_as_discord_allows():
    from benchmarks import costly

    for piece in costly.kinds(["Those people are dreadful."]).values():
        content, parts = costly.message(piece, Random(0))
        assert len(content) == 4000
        assert sum(len(embed["description"]) for embed in parts["embeds"]) == 6000
        assert 0 <= costly.MAX_FILE_BYTES - len(parts["files"][0].data) < 4


@pytest.mark.slow
@pytest.mark.skipif("HATESCREEN_CORPUS_MIRROR" not in os.environ, reason="needs the corpora")
def test_the_parts_that_need_no_peer_run():
    parts = ["latency", "memory", "operations", "dashboard", "limits"]
    command = [sys.executable, "-m", "benchmarks", *parts, "--dev", "--scale", "0.002"]
    printed = subprocess.check_output(command, cwd=Path(__file__).parent.parent, text=True)
    assert printed.count("### ") == len(parts) + 1
