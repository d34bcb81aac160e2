import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from classifier.verdict import Thresholds
from training.thresholds import FALSE_ALARMS, choose_thresholds

NAMES = sorted({name for limits in FALSE_ALARMS.values() for name in limits})
scores = st.lists(st.floats(0, 0.98), max_size=8).map(np.array)
sets = st.fixed_dictionaries(dict.fromkeys(NAMES, scores))


@given(sets, sets)
def test_thresholds_are_ordered_and_keep_every_false_alarm_limit(hateful, harmless):
    chosen = choose_thresholds(hateful, harmless)
    assert chosen.review <= chosen.warn <= chosen.delete and chosen.warn >= 0.5
    for action, limits in FALSE_ALARMS.items():
        for name, limit in limits.items():
            assert (harmless[name] >= getattr(chosen, action)).sum() <= limit * len(harmless[name])


def test_deletion_is_no_more_eager_than_it_needs_to_be():
    hateful = dict.fromkeys(NAMES, np.array([0.6, 0.905, 0.95, 0.97]))
    harmless = dict.fromkeys(NAMES, np.array([0.01, 0.205]))
    assert choose_thresholds(hateful, harmless) == Thresholds(0.21, 0.5, 0.9)
