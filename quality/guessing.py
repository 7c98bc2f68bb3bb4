"""How well the customer's words alone tell a refused request from a granted one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from clausewalk.task.record import Task

FOLDS = 5
# With fewer of either verdict, the AUC is mostly noise.
FEWEST_OF_EACH = 20
# More would change the AUC by less than 0.01, and cost memory.
MOST_DECISIONS = 10_000
_WORD = re.compile(r"\w+")


class Guessing(BaseModel):
    """The figures of first asks that the records decide. An `auc` of 0.5 is chance, and 1 a giveaway."""

    decisions_per_task: float
    refused: float | None
    auc: float | None


class GuessMeter:
    def __init__(self) -> None:
        self._tasks = self._decisions = self._refused = 0
        self._examples: list[tuple[str, bool, int]] = []

    def add(self, task: Task) -> None:
        if task.decisions is None:
            return
        self._tasks += 1
        for decision in task.decisions:
            if decision.first and decision.on_records:
                self._decisions += 1
                self._refused += decision.refused
                if len(self._examples) < MOST_DECISIONS:
                    self._examples.append((decision.words, decision.refused, self._tasks % FOLDS))

    def summary(self) -> Guessing | None:
        """None if no task stores its decisions."""
        if not self._tasks:
            return None
        return Guessing(
            decisions_per_task=round(self._decisions / self._tasks, 4),
            refused=round(self._refused / self._decisions, 4) if self._decisions else None,
            auc=words_auc(self._examples),
        )


def words_auc(examples: Sequence[tuple[str, bool, int]]) -> float | None:
    """The cross-validated AUC of logistic regression on words and word pairs.

    An example is a text, its verdict and its fold. Each fold is ranked alone, since each has its own model.
    """
    refusals = sum(refused for _, refused, _ in examples)
    if min(refusals, len(examples) - refusals) < FEWEST_OF_EACH:
        return None
    import numpy as np  # these take a second to import, and small sets need neither
    from scipy.stats import mannwhitneyu

    texts, verdicts, folds = zip(*examples, strict=True)
    features, refused, fold = _features(texts), np.array(verdicts), np.array(folds)
    wins = pairs = 0.0
    for held_out in range(FOLDS):
        test = fold == held_out
        scores = features[test] @ _fit(features[~test], refused[~test])
        high, low = scores[refused[test]], scores[~refused[test]]
        if len(high) and len(low):
            wins += mannwhitneyu(high, low, method="asymptotic").statistic
            pairs += len(high) * len(low)
    return round(float(wins / pairs), 4) if pairs else None


def _features(texts: Sequence[str]) -> Any:
    """A row for each text, with a 1 for each word or pair that it shares with another, and a constant."""
    from scipy.sparse import csr_array

    bags = [_bag(text) for text in texts]
    counts = Counter(term for bag in bags for term in bag)
    columns = {term: column for column, term in enumerate(term for term in counts if counts[term] > 1)}
    cells = [(row, columns[term]) for row, bag in enumerate(bags) for term in bag if term in columns]
    return csr_array(([1.0] * len(cells), tuple(zip(*cells, strict=True))), shape=(len(bags), len(columns)))


def _bag(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    constant = ""
    return sorted({constant, *words, *map(" ".join, pairwise(words))})


def _fit(features: Any, refused: Any) -> Any:
    """The weights, under the usual L2 penalty of one half."""
    import numpy as np
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss(weights: Any) -> tuple[float, Any]:
        scores = features @ weights
        value = np.sum(np.logaddexp(0, scores) - refused * scores) + weights @ weights / 2
        return value, features.T @ (expit(scores) - refused) + weights

    return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
