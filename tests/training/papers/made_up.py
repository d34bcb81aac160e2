"""Made-up posts whose labels can be learnt from their words."""

import csv
from itertools import product

OPENINGS = ["well", "honestly", "today", "look", "frankly", "anyway"]
PEOPLE = ["goblins", "elves", "wizards", "pirates", "giants"]
CLAIMS = {"are vermin": 1, "are lovely": 0, "are welcome": 0}
# Both of the last two are keywords of Teh and Cheng's, and only one is swearing.
ENDINGS = {"#town": 0, "my friend": 0, "my dog": 0, "damn": 1}
ROWS = [
    {
        "text": f"{opening} {people} {claim} {ending}",
        "label": hate,
        "profanity": profanity,
        "group": "north" if ending == "damn" else "south",
        "category": people,
    }
    for opening, people, (claim, hate), (ending, profanity) in product(
        OPENINGS, PEOPLE, CLAIMS.items(), ENDINGS.items()
    )
]


def write(path, rows=ROWS, columns=None):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns or list(rows[0]), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path
