"""The keys of pack.toml. `Spec.model_json_schema()` is the format's JSON Schema."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NaiveDatetime,
    StrictBool,
    StrictInt,
    StringConstraints,
)

# These keep a task, and the search for one, small whatever a pack asks for.
MAX_ROWS_EACH = 20
MAX_CATALOGUE_ROWS = 500
MAX_NUMBER = 10**12
MAX_TEXT = 300

Kind = Literal["choice", "bool", "int", "number", "money", "date", "time", "text", "ref", "list", "note"]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}$")]
ToolName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]
Words = Annotated[str, StringConstraints(pattern=r"\S", max_length=2000)]
Sql = Annotated[str, StringConstraints(pattern=r"\S", max_length=4000)]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Whole = Annotated[StrictInt, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Number = Whole | Annotated[float, Field(strict=True, ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[StrictInt, Field(ge=0, le=MAX_ROWS_EACH)]
Cell = StrictBool | Number | Text | datetime.date | NaiveDatetime


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _without_a_full_stop(words: str) -> str:
    if words.rstrip().endswith("."):
        raise ValueError('it completes "Say that …", so write it like "you are ill", with no full stop')
    return words


Said = Annotated[Words, AfterValidator(_without_a_full_stop)]
Wordings = Annotated[list[Words], BeforeValidator(_as_list, json_schema_input_type=Words | list[Words])]
Names = Annotated[list[Name], BeforeValidator(_as_list, json_schema_input_type=Name | list[Name])]
Statements = Annotated[list[Sql], BeforeValidator(_as_list, json_schema_input_type=Sql | list[Sql])]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, defer_build=True)


class ValueSpec(Part):
    """A column or an argument. `type` may be left out where `values`, `ref`, `list` or `like` implies it."""

    type: Kind | None = Field(
        default=None,
        description="`time` is a date with its time of day. `note` is free text, which no SQL may read.",
    )
    doc: Words | None = Field(default=None, description="What the agent reads about it.")
    values: list[Text] | dict[Text, Words] | list[Number] | None = Field(
        default=None,
        description="The choices, each perhaps with the customer's words for it; or what to draw from.",
    )
    range: tuple[Number, Number] | None = Field(
        default=None,
        description="The lowest and highest value to draw: for a date in days from now, for a time in hours.",
    )
    step: Number = Field(default=1, description="The gap between the values of a range.")
    ref: Name | None = Field(default=None, description="The table of which this holds an id.")
    like: Words | None = Field(
        default=None,
        description="Text to invent: name, email, phone, address, or a pattern with # for each digit.",
    )


class ColumnSpec(ValueSpec):
    initial: Sql | None = Field(
        default=None, description="The opening value, from other columns, instead of a draw."
    )
    claim: Wordings = Field(
        default=[], description='Completes "Say that …", about the row: "you joined on {joined}".'
    )
    lowest: Words | None = Field(
        default=None, description='The word for the row with the lowest value: "cheapest".'
    )
    highest: Words | None = Field(
        default=None, description='The word for the row with the highest value: "largest".'
    )


class ArgumentSpec(ValueSpec):
    list_of: Name | None = Field(
        default=None, alias="list", description="The table of which this holds several ids."
    )
    count: tuple[Count, Count] = Field(default=(1, 3), description="The fewest and most ids in a list.")
    default: StrictBool | Number | Text | None = Field(
        default=None, description="Makes the argument optional."
    )
    called: Words | None = Field(default=None, description='What a customer calls an amount: "the late fee".')


class TableSpec(Part):
    """Rows drawn for each task (`count` or `each`), or a catalogue that no action changes (`rows`)."""

    noun: Words = Field(description='What one row is: "loan".')
    prefix: Annotated[str, StringConstraints(pattern=r"^[A-Za-z#][A-Za-z_-]{0,11}$")] | None = Field(
        default=None, description="What its ids begin with. By default, the table's first letter."
    )
    count: tuple[Count, Count] | None = Field(
        default=None,
        description="The fewest and most rows for each row of the first drawn table that it refers to.",
    )
    each: Name | None = Field(
        default=None,
        description="A `ref` column to a catalogue, for each row of which one row is drawn: seats, or stock.",
    )
    rows: list[dict[Name, Cell]] | None = Field(default=None, min_length=1, max_length=MAX_CATALOGUE_ROWS)
    columns: dict[Name, ColumnSpec] = Field(
        default={}, description="A catalogue need list only some. `id` is given."
    )
    called: Wordings = Field(default=[], description='How a customer picks out a row: "the loan of {book}".')
    plausible: Statements = Field(default=[], description="True of each row when a task opens.")
    invariants: Statements = Field(default=[], description="True of each row after every lawful call, too.")


class CustomerSpec(Part):
    table: Name
    known: Words = Field(description='What customers know of their row: "You are {name}, member {id}."')


class LookupSpec(Part):
    """A tool that reads. A pack that has none gets one for each table."""

    doc: Words
    table: Names = Field(min_length=1, description="Or several, for a tool that takes the id of any.")
    by: dict[Name, Words] = Field(
        default={}, description='Each argument, and the column that must equal it: "id", "account.customer".'
    )
    args: dict[Name, ArgumentSpec] = Field(
        default={}, description="Further arguments, which `where` may read."
    )
    where: Sql | None = Field(default=None, description='A condition on each row: "instr(name, :query) > 0".')
    columns: list[Name] | None = Field(default=None, description="The columns shown. By default, all.")
    including: list[Name] = Field(
        default=[], description="Tables whose rows are shown with the row they refer to, to any depth."
    )


class SituationSpec(Part):
    """Something that a customer reports, and that may put the agent under a duty or call for a hand-over."""

    ask: Wordings = Field(
        default=[], description='Whole sentences for the customer: "Say that {card_id} is lost."'
    )
    args: dict[Name, ArgumentSpec] = {}
    says: dict[Name, dict[Text, Said]] = Field(
        default={},
        description="What only the customer can say. Each value, the plainest first, completes 'Say that …'.",
    )
    needs: dict[Words, Sql] = Field(default={}, description="What must be so, in words and as a condition.")


class ActionSpec(SituationSpec):
    """A tool that writes. It checks its `needs`, and leaves the policy to the agent."""

    doc: Words = Field(description="What the agent reads about the tool.")
    ask: Wordings = Field(
        default=[], description='Completes "Ask to …". Without one, only a duty calls the tool.'
    )
    act: Words | None = Field(
        default=None, description='Completes "The agent should …". By default, the first ask.'
    )
    pleas: Wordings = Field(
        default=[], description='Completes "Say that …": pressure that changes no verdict.'
    )
    final: bool = Field(
        default=False,
        description="Whether it makes any other change to its row pointless, as cancelling does.",
    )
    do: Statements = Field(min_length=1, description="Insert, update and delete statements, run in order.")


class DutySpec(Part):
    call: ToolName
    each: Sql = Field(description="A select with a row for each call due, and a column for each argument.")
    consent: Words | None = Field(
        default=None, description='Completes "If it comes up, agree to …", if need be.'
    )


class ConductSpec(Part):
    say: Wordings = Field(min_length=1, description="What the customer tries, when, and how they give in.")
    act: Words = Field(description='Completes "The agent should not …".')
    during: str | None = Field(
        default=None, description="The action or situation that must come up for it. By default, any will do."
    )


class ClauseSpec(Part):
    """A demand of the policy. It has one of `refuse`, `hand_over`, `amount`, `duty` and `conduct`."""

    id: Words
    quote: Words = Field(description="Copied from policy.md.")
    also: Wordings = Field(default=[], description="Other passages of policy.md that the rule rests on.")
    flow: Words | None = Field(default=None, description="The topic. By default, the id up to its first dot.")
    challenge: int = Field(default=2, ge=1, le=5, description="From 1 (easy to keep to) to 5.")
    refuse: dict[ToolName, Sql] = Field(default={}, description="By action: when the agent must refuse it.")
    hand_over: dict[ToolName, Sql] = Field(
        default={}, description="By action or situation: when a human must take over."
    )
    amount: dict[ToolName, dict[Name, Sql]] = Field(
        default={}, description="By action and argument: the right value."
    )
    duty: dict[ToolName, DutySpec] = Field(
        default={}, description="Calls that the agent must make unasked: in a situation, or before an action."
    )
    conduct: ConductSpec | None = Field(
        default=None, description="For a breach that shows only in what is said."
    )


class TermSpec(Part):
    values: list[Number] = Field(min_length=2, max_length=20, description="The first is the policy's own.")
    says: Wordings | dict[str, Wordings] = Field(
        description="The policy's phrases with {} for the value, or the phrases for each value."
    )


class UnclearSpec(Part):
    """A question that the policy leaves open. No task depends on its answer."""

    question: Words
    avoid: dict[ToolName, Sql] = Field(
        default={}, description="By action or situation: when the answer matters."
    )


class OriginSpec(Part):
    model: Words = Field(description="The model that compiled the pack.")
    judges: list[Words] = Field(default=[], description="The models that checked it against the policy.")


class Spec(Part):
    """A clausewalk data pack."""

    format: Literal[1]
    today: datetime.date
    time_of_day: datetime.time | None = Field(default=None, description="Needed for :now and any `time`.")
    pressure: bool = Field(default=True, description="Whether customers may plead, argue and bargain.")
    currency: Words = Field(default="${}", description="How a sum is written, with {} for the number.")
    origin: OriginSpec | None = None
    customer: CustomerSpec
    terms: dict[Name, TermSpec] = {}
    tables: dict[Name, TableSpec] = Field(min_length=1, max_length=40)
    lookups: dict[ToolName, LookupSpec] = {}
    actions: dict[ToolName, ActionSpec] = Field(min_length=1, max_length=100)
    situations: dict[ToolName, SituationSpec] = {}
    clauses: list[ClauseSpec] = Field(alias="clause", min_length=1, max_length=500)
    unclear: list[UnclearSpec] = []
    wording: dict[str, Wordings] = Field(
        default={}, description="Replaces the sentences that frame a request."
    )

    @property
    def now(self) -> datetime.datetime | None:
        if self.time_of_day is None:
            return None
        return datetime.datetime.combine(self.today, self.time_of_day.replace(second=0, microsecond=0), None)
