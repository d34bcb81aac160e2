"""Real tweets and the real model, over a stream that keeps failing."""

import csv
import html
import io
import json
import random

import pytest
from click.testing import CliRunner

from bot.cli import scan
from training.corpora.download import SOURCES, fetch


@pytest.mark.parametrize("size", [200, pytest.param(24_783, marks=pytest.mark.slow)])
async def test_cases_agree_with_scan(bot, x, classifier, corpus_mirror, tmp_path, size):
    table = fetch(SOURCES["davidson"], "labeled_data.csv", tmp_path).decode()
    # The corpus keeps X's escapes; scan and the fake take text as typed, and the fake adds them.
    tweets = [html.unescape(row["tweet"]) for row in csv.DictReader(io.StringIO(table))]
    texts = [f"{tweet} #corpus" for tweet in random.Random(0).sample(tweets, size)]
    assert any("&" in text for text in texts)

    await bot.stream(classifier=classifier, keywords=["corpus"], daily_budget_usd=500)
    posts, step = [], size // 20
    for start in range(0, size, step):
        posts += [x.post(text, author=str(3000 + start)) for text in texts[start : start + step]]
        # With a long backlog, the bot judges half of it before it dials again.
        await x.connected(seconds=60 + size / 10)
        x.send(b'{"data": {"id": "19000')
        x.deliver(posts[-1])
        if start // step == 7:
            x.fail("stream", 429, 503)
        if start // step % 4 == 3:
            # The next posts are made while nobody is connected.
            x.drop(abort=start // step % 8 == 3)
    await bot.judged(size, seconds=60 + size / 10)
    assert len(x.calls("stream")) >= 7 and x.calls("search")

    source, results, config = (tmp_path / name for name in ("in.jsonl", "out.jsonl", "config.yaml"))
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    config.write_text("data_dir: data")
    arguments = [source, "--output", results, "--config", config]
    assert CliRunner().invoke(scan.command, list(map(str, arguments))).exit_code == 0
    scanned = dict(zip(posts, map(json.loads, results.read_bytes().splitlines()), strict=True))
    flagged = {post.id: row for post, row in scanned.items() if row["action"] != "none"}

    cases = await bot.cases()
    assert flagged and len(cases) == len(flagged)
    for case in cases:
        row = flagged[case.message_id]
        assert (case.action, case.evidence.text) == (row["action"], row["text"])
        assert case.hate == pytest.approx(row["hate"], abs=0.001)
