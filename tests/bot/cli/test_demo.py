import asyncio
import re
import socket

import pytest
from aiohttp import ClientSession, CookieJar

from bot.cli import demo
from bot.config import Config
from bot.errors import UserError
from tests.bot.harness import hatescreen
from tests.support import ScriptedClassifier, eventually


async def test_the_demo_flags_hate_spares_swearing_and_keeps_nothing(tmp_path):
    result = await hatescreen(tmp_path, "demo")
    assert re.search(r"[1-9]\d* flagged, [1-9]\d* swearing but left alone", result.output)
    assert not (tmp_path / "data").exists()


async def test_it_fails_if_messages_cannot_be_judged(tmp_path):
    class Broken(ScriptedClassifier):
        def classify(self, text):
            raise ValueError("broken")

    with pytest.raises(UserError, match="could not be judged"):
        await demo._demo(Config(data_dir=tmp_path), Broken(), serve=False)


@pytest.mark.parametrize("is_taken", [True, False])
async def test_its_link_works_when_the_port_is_taken_or_0(tmp_path, monkeypatch, capsys, is_taken):
    stop, printed = asyncio.Event(), []
    monkeypatch.setattr(demo, "stop_on_signal", lambda: stop)

    def link():
        printed.append(capsys.readouterr().out)
        return re.search(r"Open (\S+)", "".join(printed))

    with socket.create_server(("127.0.0.1", 0)) as taken:
        config = Config(data_dir=tmp_path, web={"port": taken.getsockname()[1] * is_taken})
        serving = asyncio.create_task(demo._demo(config, ScriptedClassifier(), serve=True))
        await eventually(link)
        async with ClientSession(cookie_jar=CookieJar(unsafe=True)) as client:
            assert "Demo server" in await (await client.post(link()[1])).text()
        stop.set()
        await serving
    assert ("is not free" in "".join(printed)) == is_taken
