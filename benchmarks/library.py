"""The classifier as a library, beside the peers, on one core."""

from benchmarks import machine, peers
from benchmarks.chat import Chat, Times
from benchmarks.run import Run
from classifier import Classifier
from classifier.lexicon import Lexicon
from classifier.normalise import normalise
from training.evaluation.tables import Figure, Table


def _many(chat: Chat) -> Times:
    return peers.time_sets(chat, Classifier.load().classify_many)


def _single(chat: Chat) -> Times:
    classify = Classifier.load().classify
    return peers.time_sets(chat, lambda texts: list(map(classify, texts)))


def _screen(chat: Chat) -> Times:
    find = Lexicon.load().find
    return peers.time_sets(chat, lambda texts: [find(normalise(text)) for text in texts])


async def measure(run: Run) -> list[Table]:
    chat = run.chat
    columns = [chat.mix, *chat.sets.values()]
    sizes = [
        ["Messages", *(f"{len(texts):,}" for texts in columns)],
        ["Mean characters", *(f"{sum(map(len, texts)) / len(texts):.0f}" for texts in columns)],
    ]
    rows = [
        chat.rates("Detoxify, sorted batches", run.detoxify),
        *run.against_detoxify("`classify_many`", machine.on_one_core(_many, chat), 100),
    ]
    for name, ours, peer_name, peer, target in (
        ("`classify`", _single, "alt-profanity-check", peers.alt_profanity_check, 2),
        ("Normalise and screen", _screen, "better_profanity", peers.better_profanity, 100),
    ):
        mine, theirs = machine.on_one_core(ours, chat), machine.on_one_core(peer, chat)
        ratio = chat.of_mix(theirs) / chat.of_mix(mine)
        run.figures.append(Figure(f"{name}: times {peer_name}", ratio, target, style=",.1f"))
        rows += [
            chat.rates(f"{peer_name}, single calls", theirs),
            chat.rates(name, mine),
            chat.ratios(f"... times {peer_name}", mine, theirs),
        ]
    return [
        Table("The chat", chat.header, sizes),
        Table("The library: messages a second on one core", chat.header, rows),
    ]
