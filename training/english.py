"""Rebuild the normaliser's English word list: `python -m training.english`.

Needs SCOWL, for the words and names (Debian's `scowl`), and pyspellchecker, for their order.
"""

from pathlib import Path

import click
from anyascii import anyascii

from classifier.normalise.english import WORD_FILE

# SCOWL's own advice for a spell checker; larger sizes are mostly obscure words.
_LARGEST_SIZE = 60
_LISTS = [
    f"{spelling}-{kind}"
    for spelling in ("english", "american", "british")
    for kind in ("words", "upper", "proper-names")
]


def scowl_words(folder: Path) -> set[str]:
    return {
        word
        for path in folder.iterdir()
        if path.stem in _LISTS and int(path.suffix[1:]) <= _LARGEST_SIZE
        for word in anyascii(path.read_text("utf-8")).lower().split()
        if word.isalpha() and (len(word) > 1 or word in "ai")
    }


@click.command(help=__doc__)
@click.option(
    "--scowl",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="/usr/share/dict/scowl",
    show_default=True,
)
def main(scowl: Path) -> None:
    from spellchecker import SpellChecker  # type: ignore[import-not-found,unused-ignore]

    counts = SpellChecker().word_frequency
    words = sorted(scowl_words(scowl), key=lambda word: (-counts[word], word))
    WORD_FILE.write_text("\n".join(words) + "\n", "utf-8", newline="\n")
    click.echo(f"Wrote {len(words):,} words to {WORD_FILE}")


if __name__ == "__main__":
    main()
