"""The full recipe: from the public corpora and a pretrained encoder to a bundle. Needs torch."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Sequence
from dataclasses import asdict, astuple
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
from training.encoder.export import export
from training.encoder.finetune import finetune
from training.encoder.first_stage import train_first_stage
from training.encoder.network import Network
from training.encoder.packing import pack
from training.encoder.vocabulary import fold_vocabulary
from training.evaluation.card import write_card
from training.examples import Example
from training.mixture import Mixture, written
from training.mixture.pools import load_pools
from training.settings import Settings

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
    mixture = Mixture(_pools(corpora, examples, work / "rows.json"), settings.seed)
    network, tokenizer = load_pretrained(mixture, settings)
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task("Fine-tuning", total=settings.steps)
        finetune(
            network,
            tokenizer,
            mixture,
            settings,
            work / "checkpoint.pt",
            lambda step: progress.update(task, completed=step),
        )

    log.info("Exporting")
    draft = draft_bundle(network, tokenizer, mixture, settings, work)
    log.info("Fitting the pair, and calibrating")
    classifier = Classifier(draft, threads=os.cpu_count() or 1)
    train = fit.encode(classifier, mixture.round(-1)[: settings.head_rows])
    offence = fit.encode(classifier, fit.offence_rows(mixture.pools))
    dev = {name: fit.encode(classifier, rows) for name, rows in fit.dev_rows(corpora).items()}
    folder = fit.fit(draft, train, offence, dev).write(data_dir / "models")
    write_card(Bundle.read(folder), folder)
    shutil.rmtree(work)
    return folder


def work_folder(data_dir: Path, examples: Sequence[Example], settings: Settings) -> Path:
    run = json.dumps([asdict(settings), [(example.text, example.hate) for example in examples]])
    return data_dir / "checkpoints" / hashlib.sha256(run.encode()).hexdigest()[:12]


def load_pretrained(mixture: Mixture, settings: Settings) -> tuple[Network, Tokenizer]:
    # It would report, as if it were a fault, that the checkpoint's own task head goes unused.
    logging.getLogger("transformers").setLevel(logging.ERROR)
    try:
        name, revision = settings.pretrained, settings.revision
        cased = transformers.PreTrainedTokenizerFast.from_pretrained(name, revision=revision)
        pretrained = transformers.AutoModel.from_pretrained(name, revision=revision)
    except OSError as error:
        raise UserError(
            f"Cannot download {settings.pretrained} from Hugging Face: check the connection."
        ) from error
    texts = (row.text for pool in mixture.pools.values() for row in pool)
    pieces = json.loads(cased.backend_tokenizer.to_str())["model"]["vocab"]
    tokenizer, rows = fold_vocabulary(pieces, texts, settings.common_pieces)
    torch.manual_seed(settings.seed)
    return Network(pretrained, rows, settings.frozen_layers), tokenizer


def draft_bundle(
    network: Network, tokenizer: Tokenizer, mixture: Mixture, settings: Settings, work: Path
) -> Bundle:
    """The exported network, with one uncalibrated head on both sides of the pair."""
    sample = next(pack(islice(mixture, 1000), tokenizer, 128, settings.length))
    export(network, settings.length, (sample.tokens, sample.owners), work / "encoder.onnx")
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
        window=settings.length - 2,
        heads=Heads(hate, hate, offensive),
        first_stage=train_first_stage(
            network.embeddings, tokenizer, mixture.against_everyday(), settings.first_stage_steps
        ),
        thresholds=Thresholds(0.5, 0.5, 0.5),
        recipe={**asdict(settings), "examples": len(mixture.pools["examples"])},
    )


def _pools(corpora: Corpora, examples: Sequence[Example], saved: Path) -> dict[str, list[Row]]:
    """Kept beside the checkpoint, so that a run resumes on the very rows that it began with."""
    if not saved.exists():
        pools = load_pools(corpora, examples)
        unfinished = saved.with_suffix(".part")
        unfinished.write_text(json.dumps(pools, default=astuple), "utf-8")
        unfinished.replace(saved)
    stored = json.loads(saved.read_bytes())
    return {name: [Row(*fields) for fields in rows] for name, rows in stored.items()}
