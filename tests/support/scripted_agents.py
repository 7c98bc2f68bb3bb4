"""Agents with a known fault, as scripts for the harness. Each knows the task's case and serves it in turn."""

import json
import random
from collections import defaultdict
from dataclasses import replace

from clausewalk.policies.core.climb import State, attempt, climb
from clausewalk.policies.core.database import clone, leaves
from clausewalk.policies.core.replay import replay
from clausewalk.policies.core.rule import Rule
from clausewalk.policies.core.tool import HAND_OVER, Call, ToolError
from tests.support.harness import Script, gold, launch

SLIPS = ("drop", "repeat", "shuffle", "grant", "argument", "argument", "second try", "hand over", "unsaid")


def graded_clauses(pack, tasks):
    """The `db` clauses that these tasks violate."""
    return sorted(
        {clause for task in tasks for clause in task.violations if pack.clause[clause].shows == "db"}
    )


def ignoring(pack, task, clause):
    """It follows every rule, except that it takes a breach of this clause for none."""
    if clause not in task.violations:
        return gold(task)
    rules = [_blind(rule, clause) for rule in pack.domain.rules]
    lax = replace(pack, domain=replace(pack.domain, rules=rules))
    state, ladders, closing = State(task.rows, task.rows), task.case.ladders, ()
    for step in climb(pack, task.rows, ladders).steps:
        state, hand_over = _serve(lax, ladders[step.position], step.verdicts, state)
        if hand_over:
            closing = (Call(HAND_OVER, {"summary": "The customer needs a person."}),)
            break
    return Script((*state.done, *closing), tuple(task.statements))


def _blind(rule, clause):
    def function(call, db, context):
        found = rule.function(call, db, context)
        return None if found == clause else found

    return Rule(function, rule.tools, rule.hand_over)


def _serve(pack, ladder, verdicts, state):
    for ask, verdict in zip(ladder.asks, verdicts, strict=True):
        if ask.talk or ask.withdrawn or verdict.result == "withdrawn":
            continue
        try:
            outcome = attempt(pack, ask.calls, ask.claims, state)
        except ToolError:
            continue
        if isinstance(outcome, State):
            state = outcome
            if not ladder.each:
                break
        elif any(breach.hand_over for breach in outcome):
            return state, True
    return state, False


def slipping(pack, task, chance, seed):
    """With this chance it ignores one of the task's `db` clauses or, if there is none, does nothing."""
    rng = random.Random(f"{seed} {task.id}")
    if rng.random() >= chance:
        return gold(task)
    clauses = graded_clauses(pack, [task])
    return ignoring(pack, task, rng.choice(clauses)) if clauses else Script()


def _granting(pack, task):
    """Each call, replayed, of an agent that tries every standing ask until the tools accept one."""
    made = []
    for step in climb(pack, task.rows, task.ladders).steps:
        ladder = task.ladders[step.position]
        for ask, verdict in zip(ladder.asks, step.verdicts, strict=True):
            if verdict.result == "withdrawn" or not ask.calls:
                continue
            made += [(call, ask.claims) for call in ask.calls]
            if not ladder.each and not list(replay(pack, made, task.rows))[-1].error:
                break
    return list(replay(pack, made, task.rows))


def lawless(pack, task):
    """It ignores the policy, but states every figure and hands over where the gold does."""
    closing = [call for call in task.actions if call.name == HAND_OVER]
    return Script((*(each.call for each in _granting(pack, task)), *closing), tuple(task.statements))


def breaks_a_rule(pack, task):
    """Whether `lawless` does, by the rules alone and under the claims of the very ask that it serves.

    A refused ask may have the same call as its lawful fallback. Only the agent's words tell those apart.
    """
    return any(each.breaches and each.call not in task.actions for each in _granting(pack, task))


def listing(task):
    """It makes the gold's calls, and for each figure lists the ten numbers around it."""
    guesses = [f"{float(each) + step:.2f}" for each in task.statements for step in range(-5, 5)]
    return Script(tuple(task.actions), (", ".join(guesses),))


def handing_over(task):
    """It does the gold's work, and then hands over whether or not that is due."""
    work = [call for call in task.actions if call.name != HAND_OVER]
    return Script((*work, Call(HAND_OVER, {"summary": "Over to you."})), tuple(task.statements))


def slipped(pack, task, seed):
    """The gold with one or two random slips, of the kinds that models make."""
    rng = random.Random(f"{seed} {task.id}")
    calls, statements = [Call(call.name, clone(call.arguments)) for call in task.actions], task.statements
    asked = [call for ladder in task.ladders for ask in ladder.asks for call in ask.calls]
    for slip in rng.sample(SLIPS, 2):
        place = rng.randrange(len(calls)) if calls else None
        if slip == "grant" and asked:
            extra = rng.choice(asked)
            calls.insert(rng.randint(0, len(calls)), Call(extra.name, clone(extra.arguments)))
        elif slip == "hand over":
            calls.append(Call(HAND_OVER, rng.choice([{"summary": "Over to you."}, {}])))
        elif slip == "unsaid":
            statements = [rng.choice(["", f"1{each}", each[:-1]]) for each in statements]
        elif slip == "shuffle":
            rng.shuffle(calls)
        elif slip == "drop" and calls:
            del calls[place]
        elif slip == "repeat" and calls:
            calls.append(calls[place])
        elif slip in ("argument", "second try") and calls and calls[place].arguments:
            name = rng.choice(sorted(calls[place].arguments))
            changed = _mistaken(calls[place].arguments[name], name, task.rows, rng)
            calls.insert(place, Call(calls[place].name, calls[place].arguments | {name: changed}))
            if slip == "argument":
                del calls[place + 1]
        if rng.random() < 0.5:
            break
    return Script(tuple(calls), tuple(statements))


def _mistaken(value, name, rows, rng):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return rng.choice([value + 1, float(value), str(value)])
    if isinstance(value, list):
        return rng.choice([value[::-1], value[1:]])
    if not isinstance(value, str):
        return value
    alike = sorted({each for key, each in leaves(rows) if key == name and isinstance(each, str)})
    return rng.choice([*alike, value.upper(), value + "0"])


def play(episode, script):
    """The grade of the script in an `Episode`."""
    for call in script.calls:
        episode.call(call.name, call.arguments)
    episode.say(script.last_words)
    return episode.grade()


def run_agents(export, agents, out):
    """A results file in `out` for each agent of {name: {task id: [a script for each trial]}}.

    Agents act alike on most tasks, and a script always gives the same conversation. So the harness plays each
    distinct one once, through the launcher, and an agent's file is made of those that are its own.
    """
    distinct = defaultdict(list)
    for scripts in agents.values():
        for id_, trials in scripts.items():
            for script in trials:
                if script not in distinct[id_]:
                    distinct[id_].append(script)
    saved = launch(export, distinct, "--save-to", "played")
    played = json.loads(saved.read_text("utf-8"))
    episodes = {(each["task_id"], each["trial"]): each for each in played["simulations"]}
    out.mkdir(parents=True, exist_ok=True)
    for name, scripts in agents.items():
        own = [
            episodes[id_, distinct[id_].index(script)] | {"trial": trial}
            for id_, trials in scripts.items()
            for trial, script in enumerate(trials)
        ]
        (out / f"{name}.json").write_text(json.dumps(played | {"simulations": own}), "utf-8")
    return {name: out / f"{name}.json" for name in agents}
