import random

import pytest

from clausewalk.quality.guessing import FOLDS, words_auc


def examples(plea_if_refused, plea_if_granted, n=1500):
    rng = random.Random(0)
    found = []
    for number in range(n):
        refused = rng.random() < 0.5
        plea = "and plead" if rng.random() < (plea_if_refused if refused else plea_if_granted) else ""
        found.append((f"Ask to cancel {rng.choice('abcde')}{number} {plea}", refused, number % FOLDS))
    return found


# With one telling word, the AUC is a half plus half the difference between its two rates.
@pytest.mark.parametrize(("rates", "auc"), [((1, 0), 1.0), ((0.7, 0.2), 0.75), ((0.4, 0.4), 0.5)])
def test_the_auc_is_what_the_telling_word_is_worth(rates, auc):
    assert words_auc(examples(*rates)) == pytest.approx(auc, abs=0.04)


def test_too_few_decisions_are_not_measured():
    assert words_auc(examples(1, 0, n=30)) is None
