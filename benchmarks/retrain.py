"""Time `python -m training.retrain` on 5,000 examples.

    python benchmarks/retrain.py [--examples 5000]

They are rows of the public corpora's dev splits, which are downloaded once: a third hard cases
from Dynahate, and the rest tweets and Reddit comments.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from bot.config import load_config
from bot.tables import write_table
from training.corpora import Corpora


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=5000)
    count = parser.parse_args().examples
    corpora = Corpora(load_config().data_dir / "corpora")
    rows = Random(0).sample(corpora.rows("dynahate", "dev"), count // 3)
    others = corpora.rows("davidson", "dev") + corpora.rows("goemotions", "dev")
    rows += Random(0).sample(others, count - len(rows))

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text("data_dir: data\n")
        with write_table(Path(folder, "examples.jsonl")) as write:
            for row in rows:
                write({"text": row.text, "label": int(row.is_hate)})
        started = time.perf_counter()
        command = [sys.executable, "-m", "training.retrain", "--examples", "examples.jsonl"]
        subprocess.run(command, cwd=folder, check=True)
        seconds = time.perf_counter() - started
    used = os.times()
    words = sum(len(row.text.split()) for row in rows) / len(rows)
    print(
        f"{len(rows):,} examples of {words:.0f} words on average: {seconds:.0f} s, and "
        f"{used.children_user + used.children_system:.0f} s of CPU time on {os.cpu_count()} cores"
    )


if __name__ == "__main__":
    main()
