"""`python -m training.retrain`, on dev rows: a third hard cases, the rest tweets and comments."""

from random import Random

from benchmarks import machine
from benchmarks.run import Run
from bot.tables import write_table
from training.evaluation.tables import Table

USUAL = 500


async def measure(run: Run) -> list[Table]:
    hard = run.corpora.rows("dynahate", "dev")
    others = run.corpora.rows("davidson", "dev") + run.corpora.rows("goemotions", "dev")
    rows = []
    for count in (run.sized(USUAL, least=30), 10 * run.sized(USUAL, least=30)):
        examples = Random(0).sample(hard, count // 3) + Random(0).sample(others, count - count // 3)
        folder = run.new_install()
        with write_table(folder / "examples.jsonl") as write:
            for example in examples:
                write({"text": example.text, "label": int(example.is_hate)})
        command = ("-m", "training.retrain", "--examples", "examples.jsonl")
        cost = await machine.run_python(*command, folder=folder)
        rows.append([f"{count:,}", f"{cost.seconds:.0f}", f"{cost.peak_megabytes:.0f}"])
    return [Table("Retraining, with its gate", ["Examples", "Seconds", "Peak MB"], rows)]
