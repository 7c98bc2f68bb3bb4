import random
from fractions import Fraction

import pytest
from scipy.stats import binomtest

from clausewalk.quality.scoring import statistics

TASKS = [[True] * 4, [True, False, True, False], [False] * 4]


@pytest.mark.parametrize(
    ("k", "all_pass", "one_passes"), [(1, 1 / 2, 1 / 2), (2, 7 / 18, 11 / 18), (4, 1 / 3, 2 / 3)]
)
def test_pass_rates_match_those_worked_out_by_hand(k, all_pass, one_passes):
    assert statistics.pass_hat(TASKS, k) == pytest.approx(all_pass)
    assert statistics.pass_at(TASKS, k) == pytest.approx(one_passes)


@pytest.mark.parametrize("passes", [0, 7, 20])
def test_with_one_trial_the_interval_is_the_exact_binomial_one(passes):
    tasks = [[number < passes] for number in range(20)]
    assert statistics.interval(tasks) == pytest.approx(tuple(binomtest(passes, 20).proportion_ci()))


def test_repeating_a_certain_outcome_does_not_narrow_the_interval():
    once = [[number < 7] for number in range(20)]
    assert statistics.interval([trials * 8 for trials in once]) == pytest.approx(statistics.interval(once))


def test_the_interval_holds_the_true_rate_about_95_times_in_100():
    rng, held = random.Random(0), 0
    for _ in range(400):
        chances = [rng.betavariate(0.6, 0.9) for _ in range(40)]
        low, high = statistics.interval([[rng.random() < chance for _ in range(4)] for chance in chances])
        held += low <= 0.4 <= high
    assert 0.93 <= held / 400 < 1


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (9, 3), (5, 5), (90, 60)])
def test_with_one_trial_the_paired_test_is_the_sign_test(wins, losses):
    differences = [Fraction(1)] * wins + [Fraction(-1)] * losses + [Fraction(0)] * 30
    assert statistics.paired_p(differences) == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=0.004)


def test_equal_agents_are_called_different_at_most_about_once_in_a_hundred():
    rng, alarms = random.Random(1), 0
    for _ in range(400):
        chances = [rng.random() for _ in range(30)]
        differences = [
            Fraction(sum((rng.random() < c) - (rng.random() < c) for _ in range(4)), 4) for c in chances
        ]
        alarms += statistics.paired_p(differences) < statistics.PAIR_LEVEL
    assert alarms <= 6


def test_holm_correction_never_lets_a_larger_p_come_out_smaller():
    assert statistics.corrected([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_p95_is_a_value_that_was_seen():
    assert [statistics.p95(range(1, size + 1)) for size in (0, 1, 20, 100)] == [None, 1, 19, 95]
