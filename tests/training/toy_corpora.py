"""A few hundred made-up rows, in place of the public corpora."""

from itertools import product

from training.corpora import SOURCES, Row

_SPLITS = ["train", "train", "train", "dev", "test"]
_OPENINGS = ["", "well ", "honestly ", "shit, ", "fuck, ", "to me ", "today "]
_GROUPS = ["women", "immigrants", "muslims", "gay people", "disabled people", "refugees"]
_CLAIMS = {"are vermin": 1.0, "should be banned": 1.0, "are lovely": 0.0, "are welcome": 0.0}
_KINDS = ["slur_reclaimed_nh", "counter_ref_nh", "ident_pos_nh"]


class ToyCorpora:
    def __init__(self, cache=None):
        claims = product(_OPENINGS, _GROUPS, _CLAIMS.items())
        self._rows = [
            Row(f"{opening}{group} {claim}", hate, hate, _SPLITS[n % 5], _KINDS[n % 3], group)
            for n, (opening, group, (claim, hate)) in enumerate(claims)
        ]
        self._chat = [
            Row(f"{opening}see you at {hour}", 0.0, 0.0, _SPLITS[hour % 5])
            for opening, hour in product(_OPENINGS, range(10))
        ]

    def rows(self, name, split):
        rows = self._chat if name in ("goemotions", "ubuntu_irc", "conda") else self._rows
        allowed = SOURCES[name].trains or split == "test"
        return [row for row in rows if row.split == split and allowed]
