"""Worked examples."""

from collections import Counter
from math import sqrt

import pytest

from clausewalk.quality.calibration.judging import Rating, accuracy, measures
from clausewalk.quality.statistics import agreement, ordering_score, sampled


def test_tau_b_without_ties():
    # Of 10 pairs, 2 are discordant: (8 − 2) / 10. Of the 120 orders, 1 + 4 + 9 have at most 2, on each side.
    found = agreement(list(zip([1, 2, 3, 4, 5], [2, 1, 3, 5, 4], strict=True)))
    assert (found.tau_b, found.p) == (0.6, pytest.approx(28 / 120, abs=1e-4))


def test_tau_b_with_ties_on_both_sides():
    # Of 10 pairs, 7 are concordant and none discordant; 2 are tied on the left, and 1 on the right.
    found = agreement(list(zip([1, 1, 2, 3, 3], [1, 2, 2, 3, 4], strict=True)))
    assert found.tau_b == pytest.approx(7 / sqrt(8 * 9), abs=1e-4)


def test_tau_b_is_undefined_for_a_rater_who_never_varies():
    assert agreement([(1, 10), (5, 10), (9, 10)]).model_dump() == {"tasks": 3, "tau_b": None, "p": None}


@pytest.mark.parametrize(
    ("tiers", "score"),
    [
        ([[9, 8], [7, 6], [5]], 1),
        ([[9, 6.5], [7, 6], [5]], 7 / 8),
        ([[9, 8], [7, 6], [8.5]], 5 / 8),
        ([[1, 2], [3, 4], [5]], 0),
        ([[10, 10], [10, 10], [10]], 0),
        ([[9, None], [5]], None),
    ],
)
def test_the_ordering_score_counts_pairs_across_tiers(tiers, score):
    assert ordering_score(tiers) == score


def test_precision_and_recall_pool_all_clauses_and_skip_unusable_replies(airline_run):
    task = next(airline_run.tasks())
    tasks = [task.model_copy(update={"violations": list(true)}) for true in ("abc", "de", "f")]
    ratings = [Rating(None, None, found) for found in ({"a", "b", "x"}, {"d"}, None)]
    assert accuracy(tasks, ratings).model_dump() == {"tasks": 2, "precision": 3 / 4, "recall": 3 / 5}


def test_the_four_measures_leave_out_what_was_not_measured():
    ratings = [Rating(10, None, {"a", "b"}), Rating(7, None, {"a"}), Rating(None, None, None)]
    assert list(measures(ratings, clauses=4, k=2).model_dump().values()) == [8.5, None, 1.5, 0.25]


def test_a_sample_favours_no_part_of_the_stream():
    drawn = Counter(item for seed in range(1000) for item in sampled(range(10), 3, seed))
    assert all(250 < drawn[item] < 350 for item in range(10))
