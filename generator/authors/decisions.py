"""A task's decisions: each ask that the gold reaches, and the facts that decide it."""

from collections.abc import Sequence

from clausewalk.generator.authors.sides import Stake, Wording, place_of, reached
from clausewalk.generator.authors.survey import wordings_of
from clausewalk.policies.core.ask import Ask, Fact, Ladder
from clausewalk.policies.core.climb import Climb, State, climb
from clausewalk.policies.core.database import Database, leaves
from clausewalk.policies.core.facts import Cell, cells_of, changed_since, deciding_cells
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.rule import Context, Rule
from clausewalk.quality import gold
from clausewalk.task.record import Case, Decision

# Where no rule names the cells, more than this would be a guess at the whole row.
FEW_FACTS = 5


def decisions_for(pack: Pack, rows: Database, case: Case) -> list[Decision]:
    """Those of a stored case. Raises `Unsound`."""
    return decisions_of(pack, case, climb(pack, rows, case.ladders), wordings_of(pack, case.draws))


def decisions_of(
    pack: Pack, case: Case, climbed: Climb, wordings: Sequence[Wording | None]
) -> list[Decision]:
    """In the customer's order. `wordings` has that of each draw, where the survey knows it."""
    decisions = []
    draws = [ladder.draw for ladder in case.ladders]
    for step in sorted(climbed.steps, key=lambda step: step.position):
        ladder = case.ladders[step.position]
        wording, position = wordings[ladder.draw], step.position - draws.index(ladder.draw)
        for rung in reached(ladder, step):
            stake = wording.stakes.get(place_of(position, ladder, rung)) if wording else None
            clauses, rules = step.verdicts[rung].clauses, step.objections.get(rung, (stake or Stake()).rules)
            cells = _cells(pack, ladder.asks[rung], rules, step.before)
            facts = cells_of(step.before.opening, cells)
            if wording and stake and not facts:
                facts = _unread_facts(ladder, wording, step.before.opening)
            decisions.append(
                Decision(
                    words=gold.decision_words(ladder, rung),
                    first=ladder.each or rung == 0,
                    refused=rung in step.objections,
                    clauses=list(clauses),
                    on_records=stake is not None,
                    because=facts,
                    changed=changed_since(step.before.opening, step.before.db, cells),
                    at_stake=sorted({*stake.clauses, *clauses}) if stake else [],
                    ladder=step.position,
                    rung=rung,
                )
            )
    return decisions


def _cells(pack: Pack, ask: Ask, rules: Sequence[Rule], state: State) -> list[Cell]:
    context = Context(ask.claims, state.opening, state.done)
    cells = (cell for call in ask.calls for cell in deciding_cells(pack, rules, call, state.db, context))
    return list(dict.fromkeys(cells))


def _unread_facts(ladder: Ladder, wording: Wording, rows: Database) -> list[Fact]:
    """No rule reads a cell for an ask that names its `talk` clause, or whose record is missing.

    The cells are then those that the customer makes claims about, or else those in which the sides differ,
    or else the id that shows the record to exist.
    """
    if ladder.asserted:
        return cells_of(rows, [(fact.table, fact.id, fact.field) for fact in ladder.asserted])
    named = {value for ask in ladder.asks for call in ask.calls for _, value in leaves(call.arguments)}
    in_play = [(table, key, row) for table in rows for key, row in rows[table].items() if key in named]
    cells: list[Cell] = []
    for table, key, row in in_play:
        for name in (name for name in row if name in wording.turned):
            inside = [each for each in row[name] if each in named] if isinstance(row[name], dict) else []
            cells += [(table, key, f"{name}.{each}") for each in inside] or [(table, key, name)]
    own_ids = [(table, key, name) for table, key, row in in_play for name in row if row[name] == key]
    return cells_of(rows, cells[:FEW_FACTS] or own_ids[:1])
