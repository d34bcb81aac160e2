import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.case import Trigger
from bot.domain.rates import percent
from bot.moderation.rates import wording
from bot.moderation.rates.estimate import Estimator, counted
from bot.moderation.rates.evidence import Traffic
from classifier.verdict import Category
from tests.simulated_servers import Text, label_on, scored


class Server:
    def __init__(self):
        self.traffic, self.labels = Traffic(), []
        self.post(1000, 0.002, profane=False)

    def post(self, count, score, hate=0, harmless=0, channel="a", fields=None, **kind):
        """Different texts with one hate score, of which some are labelled."""
        for i in range(count):
            verdict = scored(score, **{"offensive": i / count, **kind})
            self.traffic.add(verdict, channel)
            if i < hate + harmless:
                label = label_on(Text(verdict, i < hate), channel)
                self.labels.append(label._replace(**fields or {}))
        return self

    @property
    def estimator(self):
        return Estimator(self.traffic.evidence(self.labels))

    @property
    def rates(self):
        return self.estimator.overall()


def test_without_labels_the_rate_is_the_mean_score_and_not_the_flag_rate():
    rates = Server().post(100, 0.5).post(300, 0.1).rates
    assert rates.hate_if_profane.value == pytest.approx(0.2)
    assert rates.hate_if_profane.on_people == 0
    assert rates.hate_if_profane.high - rates.hate_if_profane.low > 0.3
    assert wording.meaning(rates).startswith("Going by the model alone, about 20% of")


def test_with_every_message_labelled_the_rate_is_a_count():
    estimate = Server().post(200, 0.9, hate=50, harmless=150).rates.hate_if_profane
    assert (estimate.low, estimate.value, estimate.high) == (0.25, 0.25, 0.25)
    assert estimate.on_people == 1


def test_labels_on_flags_do_not_speak_for_the_unflagged_half_of_their_band():
    flags_only = Server().post(200, 0.43, hate=100, harmless=100).post(2000, 0.41).rates
    sampled = Server().post(200, 0.43).post(2000, 0.41, hate=100, harmless=100).rates
    widths = [r.hate_if_profane.high - r.hate_if_profane.low for r in (flags_only, sampled)]
    assert widths[0] > 2 * widths[1]
    assert (flags_only.sample_labels, sampled.sample_labels) == (0, 200)


def test_one_models_labels_never_correct_anothers_scores():
    server = Server().post(100, 0.9, harmless=100, model="old").post(100, 0.9, model="new")
    assert server.rates.hate_if_profane.value == pytest.approx(0.45)


def test_one_sides_labels_never_correct_the_other():
    rates = Server().post(100, 0.9, harmless=100).rates
    assert rates.hate_if_not_profane.value == pytest.approx(0.002)
    assert rates.hate_if_not_profane.on_people == 0


@pytest.mark.parametrize("trigger", [Trigger.REPORT, Trigger.MISSED])
def test_picked_messages_are_a_floor_and_no_sample(trigger):
    rates = Server().post(1000, 0.01, hate=40, fields={"trigger": trigger}).rates
    assert rates.hate_if_profane.value == rates.hate_if_profane.low == 0.04
    assert rates.sample_labels == 0


def test_appeals_count_only_for_themselves():
    rates = Server().post(100, 0.9, harmless=10, fields={"appealed": True}).rates
    assert rates.hate_if_profane.value == pytest.approx(0.81)


def test_a_label_on_an_edit_is_not_in_the_counts():
    rates = Server().post(100, 0.9, harmless=50, fields={"uncounted": True}).rates
    assert (rates.labels, rates.hate_if_profane.value) == (0, pytest.approx(0.9))


def test_a_raid_is_counted_but_says_little_of_other_flags():
    server = Server().post(500, 0.5, hate=500, offensive=0.7, fields={"raid_id": 1}).post(500, 0.5)
    assert 0.75 < server.rates.hate_if_profane.value < 0.88


def test_a_channels_own_labels_set_it_apart():
    server = Server().post(300, 0.6, hate=60, channel="a").post(300, 0.6, harmless=60, channel="b")
    channels = server.post(300, 0.6, channel="c").estimator.channels()
    a, b, c = (channels[name].hate_if_profane for name in "abc")
    assert b.high < 0.35 < c.value < 0.65 < a.low
    assert c.high - c.low > a.high - a.low


def test_a_category_stands_for_f_and_all_else_for_not_f():
    server = Server().post(100, 0.8, category=Category.RACE).post(900, 0.02)
    race = server.estimator.categories()[Category.RACE]
    assert race.profane.value == 0.05
    assert race.hate_if_profane.value == pytest.approx(0.8)
    assert race.hate.value == pytest.approx(server.rates.hate.value)


def test_too_little_data_gives_no_figure():
    empty = Estimator(Traffic().evidence())
    assert (empty.channels(), empty.categories()) == ({}, {})
    assert wording.meaning(empty.overall()).startswith("Too little data")
    rates = Server().post(5, 0.1).rates
    assert (rates.hate_if_profane, rates.missed_by_filter) == (None, None)
    assert "too few hold profanity" in wording.meaning(rates)


batches = st.fixed_dictionaries(
    {
        "count": st.integers(1, 60),
        "score": st.sampled_from([0, 0.0001, 0.05, 0.41, 0.43, 0.9, 1]),
        "hate": st.integers(0, 40),
        "harmless": st.integers(0, 40),
        "profane": st.booleans(),
        "model": st.sampled_from("xy"),
        "fields": st.sampled_from([{}, {"trigger": Trigger.REPORT}, {"cases": 500}]),
    }
)


@settings(max_examples=40)
@given(st.lists(batches, max_size=6))
def test_any_evidence_gives_shares_that_obey_the_papers_equations(batches):
    server = Server().post(20, 0.3)
    for batch in batches:
        server.post(**batch)
    rates = server.rates
    for estimate in filter(None, (getattr(rates, name) for name in wording.FIGURES)):
        assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
        assert 0 <= (estimate.on_people or 0) <= 1
    f, both, hate = rates.profane.value, rates.hate_and_profane.value, rates.hate.value
    assert rates.hate_if_profane.value == pytest.approx(both / f)
    assert rates.hate_if_not_profane.value == pytest.approx((hate - both) / (1 - f))
    assert rates.missed_by_filter.value == pytest.approx(1 - both / hate)


def test_wilsons_interval():
    estimate = counted(10, 100)
    assert (estimate.low, estimate.high) == pytest.approx((0.0552, 0.1744), abs=1e-4)


def test_percentages_keep_two_figures():
    shares = (0, 1e-6, 0.0012, 0.0773, 0.45, 1)
    assert [*map(percent, shares)] == ["0%", "<0.01%", "0.12%", "7.7%", "45%", "100%"]
