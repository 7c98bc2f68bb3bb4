"""The numbers that a policy states, against those that its rules and examples were made for."""

import re
from collections import Counter
from collections.abc import Iterator

from clausewalk.policies.core.examples import EXAMPLES, Examples
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.spec import ClauseSpec
from clausewalk.quality.finding import Finding

CHECK = "numbers"
_WORDS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
# Not the number of a list item or heading, nor a part of a word such as 5G.
_NUMBER = re.compile(r"(?<![A-Za-z\d.,])\d+(?:[.,]\d+)*(?![\d])")
_NUMBERING = re.compile(r"^[\s#>*]*\d+(\.\d+)*[.)]\s", re.MULTILINE)
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_WORDS)})\b", re.IGNORECASE)


def policy_numbers(policy: str) -> list[str]:
    text = _NUMBERING.sub("", policy)
    return sorted([*_NUMBER.findall(text), *map(str.lower, _NUMBER_WORD.findall(text))])


def changed_since_recorded(pack: Pack, examples: Examples) -> Iterator[Finding]:
    then, now = Counter(examples.policy_numbers), Counter(policy_numbers(pack.policy))
    if then and then != now:
        gone, new = (", ".join(each) or "no number" for each in (then - now, now - then))
        yield Finding(
            check=CHECK,
            detail=f"{pack.folder}/policy.md: since {EXAMPLES} was recorded it has lost {gone} and gained "
            f"{new}. Make the rules and tools follow, then record the examples with gen check --record.",
        )


def missing_from_rules(data: DataPack) -> Iterator[Finding]:
    for clause in data.spec.clauses:
        known = _numbers_behind(clause, data)
        for text in dict.fromkeys(_NUMBER.findall(_NUMBERING.sub("", clause.quote))):
            if clause.conduct is None and known.isdisjoint(_readings(text)):
                yield Finding(
                    check=CHECK,
                    clause=clause.id,
                    detail=f'{data.source}: clause "{clause.id}" quotes the number {text}, which its rule '
                    "does not use. Correct the rule, or quote only the words that it stands for.",
                )


def _numbers_behind(clause: ClauseSpec, data: DataPack) -> set[float]:
    """In the clause's SQL, the terms, catalogues and choices that it reads, and its actions' effects."""
    texts = []
    for rule in (each for each in data.rules if each.clause == clause.id):
        texts += [rule.expression.text, *(str(data.terms[name]) for name in rule.expression.terms)]
        for name in data.spec.actions.keys() & {rule.action, rule.call or rule.action}:
            texts += data.spec.actions[name].do
        for table, column in rule.expression.reads:
            catalogue, initial = data.tables[table].rows or {}, data.tables[table].initial.get(column)
            texts += [str(row[column]) for row in catalogue.values()]
            texts += [initial.text] if initial else []
    text = " ".join(texts)
    text += "".join(f" {data.terms[name]}" for name in re.findall(r":(\w+)", text) if name in data.terms)
    return {float(each) for each in re.findall(r"\d+(?:\.\d+)?", text)}


def _readings(text: str) -> set[float]:
    """Either mark may be the decimal one. A number may also be per cent, or hours counted in days."""
    values = set()
    for thousands, decimal in (",.", ".,"):
        plain = text.replace(thousands, "").replace(decimal, ".")
        if plain.count(".") <= 1:
            values.add(float(plain))
    shares = {round(share, 6) for each in values for share in (each / 100, 1 - each / 100, 1 + each / 100)}
    return values | shares | {each / 24 for each in values if each % 24 == 0}
