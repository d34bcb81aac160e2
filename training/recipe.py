"""The full recipe: from the public corpora and pretrained encoders to a bundle. Needs torch."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from itertools import islice
from pathlib import Path

import torch
import transformers
from rich.console import Console
from rich.progress import Progress

from bot.errors import UserError
from classifier import Classifier
from classifier.bundle import Bundle
from classifier.pair import Head, Heads
from classifier.tokenizer import Tokenizer
from classifier.verdict import Thresholds
from training import fit
from training.corpora import Corpora, Row
from training.detoxify import DETOXIFY, load_detoxify
from training.encoder.export import export
from training.encoder.finetune import finetune
from training.encoder.first_stage import train_first_stage
from training.encoder.network import Network
from training.encoder.packing import pack
from training.encoder.shortcut import fit_shortcut
from training.encoder.vocabulary import fold_vocabulary
from training.evaluation.card import write_card
from training.examples import Example
from training.fit.encoded import encode
from training.mixture import Mixture, written
from training.mixture.held_out import HeldOut
from training.mixture.pools import Pools, labelled, load_pools
from training.mixture.transfer import transfer_texts
from training.settings import LENGTH, Run, Settings
from training.teaching import rated_for_insult, taught

log = logging.getLogger(__name__)


def train_full(
    data_dir: Path, examples: Sequence[Example] = (), settings: Settings | None = None
) -> Path:
    """Write a new bundle into `data_dir`/models and return its folder. Promotes nothing.

    A run that was stopped carries on when it is given the same examples and settings.
    """
    settings = settings or Settings()
    corpora = Corpora(data_dir / "corpora")
    work = work_folder(data_dir, examples, settings)
    work.mkdir(parents=True, exist_ok=True)

    log.info("Reading the corpora")
    held_out = HeldOut(corpora)
    pools = _kept(work / "rows.json", lambda: load_pools(corpora, held_out, examples))
    lessons = _kept(
        work / "lessons.json", lambda: _lessons(corpora, held_out, pools, settings, work)
    )
    mixture = Mixture(lessons, held_out, settings.seed)
    student, tokenizer = load_pretrained(settings.student, pools, settings)
    _finetune("student", student, tokenizer, mixture, settings.student, work)

    log.info("Exporting")
    draft = draft_bundle(student, tokenizer, mixture, settings, work)
    log.info("Fitting the pair, and calibrating")
    classifier = Classifier(draft, threads=os.cpu_count() or 1)
    train = encode(classifier, mixture.round(-1)[: settings.head_rows])
    dev = {name: encode(classifier, rows) for name, rows in fit.dev_rows(corpora).items()}
    folder = fit.fit(draft, train, dev).write(data_dir / "models")
    write_card(Bundle.read(folder), folder)
    shutil.rmtree(work)
    return folder


def work_folder(data_dir: Path, examples: Sequence[Example], settings: Settings) -> Path:
    run = json.dumps([settings.by_name(), [(example.text, example.hate) for example in examples]])
    return data_dir / "checkpoints" / hashlib.sha256(run.encode()).hexdigest()[:12]


def load_pretrained(run: Run, pools: Pools, settings: Settings) -> tuple[Network, Tokenizer]:
    # It would report, as if it were a fault, that the checkpoint's own task head goes unused.
    logging.getLogger("transformers").setLevel(logging.ERROR)
    name, revision = run.pretrained, run.revision
    with _downloading(name):
        cased = transformers.PreTrainedTokenizerFast.from_pretrained(name, revision=revision)
        pretrained = transformers.AutoModel.from_pretrained(name, revision=revision)
    texts = (row.text for pool in pools.values() for row in pool)
    pieces = json.loads(cased.backend_tokenizer.to_str())["model"]["vocab"]
    tokenizer, rows = fold_vocabulary(pieces, texts, settings.common_pieces)
    torch.manual_seed(settings.seed)
    return Network(pretrained, rows, run.frozen_layers, run.exit_layer), tokenizer


def draft_bundle(
    network: Network, tokenizer: Tokenizer, mixture: Mixture, settings: Settings, work: Path
) -> Bundle:
    """The exported network, with one uncalibrated head on both sides of the pair."""
    rows = list(islice(mixture, 3000))
    shortcut = fit_shortcut(network, pack(rows + mixture.ordinary(), tokenizer, 32, LENGTH))
    export(network, shortcut, next(pack(rows, tokenizer, 128, LENGTH)), work / "encoder.onnx")
    (work / "pieces.model").write_bytes(tokenizer.model)
    hate, offensive = (
        Head(weights.detach().numpy(), bias.item())
        for weights, bias in zip(network.head.weight, network.head.bias, strict=True)
    )
    torch.manual_seed(settings.seed)
    return Bundle(
        encoder=work / "encoder.onnx",
        tokenizer=work / "pieces.model",
        regression=written.REGRESSION,
        window=LENGTH - 2,
        heads=Heads(hate, hate, offensive),
        first_stage=train_first_stage(
            network.embeddings, tokenizer, mixture.against_everyday(), settings.first_stage_steps
        ),
        thresholds=Thresholds(0.5, 0.5, 0.5),
        recipe={**settings.by_name(), "examples": len(mixture.pools["examples"])},
    )


def _lessons(
    corpora: Corpora, held_out: HeldOut, pools: Pools, settings: Settings, work: Path
) -> Pools:
    """The student's pools: a teacher is trained, and labels them."""
    with _downloading(DETOXIFY):
        detoxify = load_detoxify()
    teacher, tokenizer = load_pretrained(settings.teacher, pools, settings)
    rows = Mixture(pools, held_out, settings.seed).for_teacher()
    _finetune("teacher", teacher, tokenizer, rows, settings.teacher, work)
    log.info("Labelling text for the student")
    transfer = transfer_texts(corpora, held_out, pools, settings.seed)
    return {
        **taught(teacher, tokenizer, pools, transfer),
        "insults": rated_for_insult(detoxify, pools, settings.seed),
        "distillation": list(labelled("written", written.harmless_rows("distillation"), held_out)),
    }


def _finetune(
    role: str, network: Network, tokenizer: Tokenizer, rows: Iterable[Row], run: Run, work: Path
) -> None:
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task(f"Training the {role}", total=run.steps)
        checkpoint = work / f"{role}.pt"
        finetune(
            network, tokenizer, rows, run, checkpoint, lambda n: progress.update(task, completed=n)
        )


@contextmanager
def _downloading(model: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"Cannot download {model} from Hugging Face: check the connection."
        raise UserError(message) from error


def _kept(saved: Path, make: Callable[[], Pools]) -> Pools:
    """Kept beside the checkpoints, so that a run resumes on the very rows that it began with."""
    if not saved.exists():
        unfinished = saved.with_suffix(".part")
        unfinished.write_text(json.dumps(make(), default=astuple), "utf-8")
        unfinished.replace(saved)
    stored = json.loads(saved.read_bytes())
    return {name: [Row(*fields) for fields in rows] for name, rows in stored.items()}
