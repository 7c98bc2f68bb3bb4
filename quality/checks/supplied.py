"""Grounding without a case: where could an agent get each value of the gold?

With no record of what the words mean, this reads them literally. It finds values that come from nowhere,
and cannot tell whether a value that is on record is the one that the customer described.
"""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property, lru_cache
from typing import Any

from pydantic import BaseModel

from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.replay import replay
from clausewalk.policies.core.spelling import day, states
from clausewalk.policies.core.tool import Call
from clausewalk.quality.checks.in_play import linked_rows, records, scalars, tokens
from clausewalk.quality.checks.subject import Subject

# A word of five or more characters that mixes letters and digits.
_RECORD_ID = re.compile(r"\b(?=\w*\d)(?=[\d_]*[A-Za-z])[A-Za-z\d_]{5,}\b", re.ASCII)
_DETAIL = re.compile(r"\S+@\S+|\d{5,}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# Words that pick the card which paid before.
_AS_BEFORE = re.compile(
    r"\b(original|same|previous|existing|current|default)\b[\w ]{0,20}\b(payment|card|method|account)"
    r"|\b(paid|used) (with|for|to pay|before|originally)\b"
)
# Codes this short (a state, a country, an airport) are general knowledge once the place is named.
MAX_CODE_LENGTH = 3
# Two addresses in one town may share four fields by chance.
MIN_SHARED_FIELDS = 5


def unsupplied_values(subject: Subject) -> Iterator[str]:
    sources = _Sources(subject)
    for call in filter(subject.pack.writes, subject.task.actions or ()):
        for problem in dict.fromkeys(sources.problems(call)):
            yield f"The gold's {call.name} has {problem}."


def unknown_ids(subject: Subject) -> Iterator[str]:
    named = dict.fromkeys(_RECORD_ID.findall(" ".join(subject.task.expected)))
    if not named:
        return
    after = subject.in_play_after if subject.replayable else {}
    everything = f"{subject.text} {subject.pack.policy} {subject.in_play} {after}".lower()
    for word in named:
        if word.lower() not in everything:
            yield f"The expected behaviour names {word}, which neither description nor rows hold."


class _Sources:
    """The description, the policy's own terms, and the rows that look-ups reach."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._rows = subject, subject.in_play
        self._text = subject.text.lower()

    @cached_property
    def _on_record(self) -> set[Any]:
        """With the ids that the gold's own writes hand out, which a later write may use."""
        after = self._subject.in_play_after
        return {*scalars(self._rows), *(key for rows in after.values() for key in rows)}

    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        return [record for rows in self._rows.values() for record in records(list(rows.values()))]

    def problems(self, call: Call) -> Iterator[str]:
        tool = self._subject.pack.tools[call.name]
        open_values = [
            (key, value)
            for key, value in leaves(call.arguments)
            if isinstance(value, str) and key not in tool.computed and not self._stated(value)
        ]
        for key, value in open_values:
            if value not in self._on_record and not self._is_term(value, tool.parameters):
                yield f"{key} = {value!r}, which neither the description nor the rows hold"
        yield from self._miscopied(call.arguments)
        for key, value in call.arguments.items():
            if isinstance(value, str) and (key, value) in open_values:
                yield from self._of_a_stranger(key, value)
                yield from self._unchosen(key, value, call)
            for record in records(value):
                yield from self._mixed_up(record, tool.copied)

    def _stated(self, value: Any) -> bool:
        if isinstance(value, str) and _ISO_DATE.fullmatch(value):
            return _states_date(self._text, value)
        return states(self._text, value)

    def _is_term(self, value: str, parameters: type[BaseModel]) -> bool:
        """A word that the tool or the policy offers, which an agent picks from the customer's meaning."""
        if any(map(str.isdigit, value)):
            return False
        is_code = value.isupper() and len(value) <= MAX_CODE_LENGTH
        return (
            is_code
            or json.dumps(value) in _schema(parameters)
            or states(self._subject.pack.policy.lower(), value)
        )

    @cached_property
    def _described(self) -> Database:
        """The rows that the description leads to: by an id, or by a detail such as an email or a zip code."""
        words = tokens(self._subject.text)
        details = {word.lower() for word in words if _DETAIL.fullmatch(word)}
        by_detail = [
            id_
            for rows in self._rows.values()
            for id_, row in rows.items()
            if any(str(each).lower() in details for each in scalars(row, lists=False))
        ]
        return linked_rows(self._rows, [*words, *by_detail])

    def _of_a_stranger(self, key: str, value: str) -> Iterator[str]:
        named = self._described
        if any(
            value in rows and named[table] and value not in named[table] for table, rows in self._rows.items()
        ):
            yield f"{key} = {value!r}, to which no record in the description leads"

    def _unchosen(self, key: str, value: str, call: Call) -> Iterator[str]:
        """One of several saved entries, such as cards, of which the description says nothing."""
        for holder in self._records:
            entry = holder.get(value)
            if not isinstance(entry, dict) or len(holder) < 2 or value not in entry.values():
                continue
            named = [
                rows[id_] for rows in self._rows.values() for _, id_ in leaves(call.arguments) if id_ in rows
            ]
            used_before = any(value in scalars(row) and holder not in records(row) for row in named)
            if any(self._stated(each) for _, each in leaves(entry)):
                return
            # The one that the record already names goes without saying only where no other would do.
            if not used_before or (not _AS_BEFORE.search(self._text) and self._has_rival(call, key, holder)):
                yield f"{key} = {value!r}, one of {len(holder)} on file, and the description picks none"
            return

    def _has_rival(self, call: Call, key: str, entries: Iterable[str]) -> bool:
        """Whether the call is as lawful with another of the entries, and then leaves other rows."""
        subject, db = self._subject, self._subject.task.rows
        for step in subject.played:
            if step.call is call:
                for entry in entries:
                    other = Call(call.name, call.arguments | {key: entry})
                    (tried,) = replay(subject.pack, [(other, None)], db)
                    if not (tried.error or tried.breaches) and tried.after != step.after:
                        return True
            db = step.after
        return False

    def _miscopied(self, arguments: dict[str, Any]) -> Iterator[str]:
        """The call repeats a stored record, such as an address, in all but one field that nobody stated."""
        odd = {}
        for stored in self._records:
            shared = [key for key, value in arguments.items() if isinstance(value, str) and key in stored]
            differing = [key for key in shared if arguments[key] != stored[key]]
            if len(shared) - len(differing) < MIN_SHARED_FIELDS or len(differing) > 1:
                continue
            if not differing:
                return
            odd[differing[0]] = stored[differing[0]]
        for key, on_record in odd.items():
            if not self._stated(arguments[key]):
                yield f"{key} = {arguments[key]!r}, where the record that it copies has {on_record!r}"

    def _mixed_up(self, record: dict[str, Any], copied: frozenset[str]) -> Iterator[str]:
        """Values that are copied from a stored record must come from the one that is meant.

        That is one which agrees in every field, or in the unstated fields and a stated one.
        """
        fields = {key: value for key, value in record.items() if isinstance(value, str)}
        unstated = {key: value for key, value in fields.items() if not self._stated(value)}
        taken = {key: value for key, value in unstated.items() if key in copied}
        if not taken or not set(unstated.values()) <= self._on_record:
            return
        stated = set(fields.values()) - set(unstated.values())
        for stored in self._records:
            held = set(scalars(stored, lists=False))
            if set(unstated.values()) <= held and (not stated or stated & held):
                return
        shown = " and ".join(f"{key} = {value!r}" for key, value in taken.items())
        whose = " ".join(value for key, value in fields.items() if key not in taken)
        if whose:
            shown += f" for {whose}"
        yield f"{shown}, which the rows hold only in other records"


@lru_cache(maxsize=256)
def _schema(parameters: type[BaseModel]) -> str:
    return json.dumps(parameters.model_json_schema())


def _states_date(text: str, iso: str) -> bool:
    """In the usual English and numeric forms. A day and month count unless another year follows."""
    try:
        when = date.fromisoformat(iso)
    except ValueError:
        return iso in text
    name = day(iso).split()[0].lower()
    month, number = rf"(?:{name}|{name[:3]}\.?)", rf"0?{when.day}(?:st|nd|rd|th)?"
    numeric = f"0?{when.month}[/.-]0?{when.day}|0?{when.day}[/.-]0?{when.month}"
    in_words = rf"(?:{month} (?:the )?{number}|{number} (?:of )?{month})\b(?!,? (?!{when.year})\d{{4}}\b)"
    return bool(re.search(rf"(?<![0-9a-z])(?:{iso}|(?:{numeric})[/.-]{when.year}|{in_words})", text))
