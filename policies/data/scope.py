"""What the :names of a piece of SQL can mean."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from clausewalk.policies.data.place import Place
from clausewalk.policies.data.sandbox import Columns, Read, Sandbox
from clausewalk.policies.data.values import Value

# The head of :new.orders, the id that was last inserted into that table.
NEW = "new"


@dataclass(frozen=True, slots=True)
class Path:
    """:loan.book.price has the head "loan", and the steps (loans, book) and (books, price)."""

    head: str
    steps: tuple[Read, ...]
    value: Value


@dataclass(frozen=True)
class Scope:
    """`columns` has every table's columns, with `id`.

    `owners` has, for each table whose rows belong to a customer, the steps from a row to the customer's id.
    `present` has the values of :today and, if the pack gives the time, of :now.
    `names` are the arguments of an action, or the columns of a row.
    """

    sandbox: Sandbox
    columns: Columns
    owners: Mapping[str, tuple[Read, ...]]
    terms: Mapping[str, float]
    present: Mapping[str, float]
    names: Mapping[str, Value]

    def naming(self, names: Mapping[str, Value], place: Place) -> "Scope":
        for name in names:
            if name in (*self.terms, *self.present, NEW):
                raise place.error(f":{name} already has a meaning, as a term or a built-in name. Rename it.")
        return replace(self, names={**self.names, **names})

    def constant(self, text: str) -> float | None:
        """The value of :today, :now or a term."""
        return self.present.get(text[1:], self.terms.get(text[1:]))

    def path(self, text: str, place: Place) -> Path:
        head, *columns = text[1:].split(".")
        if head == NEW and columns:
            head = f"{NEW}.{columns.pop(0)}"
        if head == "now" and head not in self.names:
            raise place.error(":now needs the present time. Add time_of_day = 14:00:00 below `today`.")
        if head not in self.names:
            raise place.unknown(
                "name", f":{head}", [f":{name}" for name in (*self.names, *self.terms, *self.present)]
            )
        value = self.names[head]
        if value.kind == "note":
            raise place.error(f"{text} is a note, which each agent words differently. Give it `values`.")
        steps = []
        for column in columns:
            if value.kind == "list":
                raise place.error(f"{text} follows a list. Write (select {column} from :{head}) instead.")
            if value.table is None:
                raise place.error(f"in {text}, {value.name} is no `ref`, so it has no {column}. Correct it.")
            if column not in self.columns[value.table]:
                raise place.unknown(f"column of {value.table} named", column, self.columns[value.table])
            steps.append((value.table, column))
            value = self.columns[value.table][column]
        return Path(head, tuple(steps), value)
