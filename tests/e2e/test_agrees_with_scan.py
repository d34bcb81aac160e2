"""The bot, with the shipped model, does to real text just what `hatescreen scan` says."""

import asyncio
import itertools
import json
import random

import pytest
from click.testing import CliRunner

from bot.cli import main
from training.corpora import Corpora

# Each server gets too few messages for a raid.
PER_SERVER = 400


def scan(texts, folder):
    source, results = folder / "texts.jsonl", folder / "results.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    config = folder / "config.yaml"
    config.write_text("data_dir: scan-data")
    arguments = ["scan", str(source), "--output", str(results), "--config", str(config)]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    return [json.loads(line) for line in results.read_text().splitlines()]


@pytest.mark.parametrize("sample", [25, pytest.param(None, marks=pytest.mark.slow)])
async def test_hatecheck_and_game_chat(idle_bot, fake, classifier, corpus_mirror, tmp_path, sample):
    corpora = Corpora(tmp_path / "corpora")
    texts = []
    for name in ("hatecheck", "conda"):
        rows = [row.text for row in corpora.rows(name, "test") if row.text.strip()]
        texts += random.Random(0).sample(rows, sample) if sample else rows
    expected = await asyncio.to_thread(scan, texts, tmp_path)

    bot = idle_bot
    guilds = [fake.add_guild() for _ in range(0, len(texts), PER_SERVER)]
    await bot.start(classifier)
    posts, remaining = [], iter(texts)
    for guild in guilds:
        await bot.set_up(guild)
        await bot.change(guild, raid_flags=PER_SERVER + 1)
        for text in itertools.islice(remaining, PER_SERVER):
            posts.append(guild.general.post(guild.add_member(f"member{len(posts)}"), text))
        await bot.settle()

    cases = {case.message_id: case for case in await bot.cases()}
    notices = [notice for guild in guilds for notice in guild.general.bot_posts]
    answered = {notice.reply_to for notice in notices}
    told = {member for notice in notices for member in notice.pings}
    for post, result in zip(posts, expected, strict=True):
        action, case = result["action"], cases.get(str(post.id))
        assert (case.action if case else "none") == action
        assert post.deleted == (action == "delete")
        assert (post in answered) == (action == "warn")
        assert (post.author in told) == (action in ("warn", "delete"))
        assert case is None or case.hate == pytest.approx(result["hate"], abs=0.001)
    assert {"none", "delete"} <= {result["action"] for result in expected}
    assert sum(len(guild.log.bot_posts) - 1 for guild in guilds) == len(cases)
    assert not fake.refused
