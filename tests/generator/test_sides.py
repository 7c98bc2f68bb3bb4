"""Words before the verdict, on the starter and on a pack that was written before the engine had sides."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

import clausewalk
from clausewalk.api.init import init
from clausewalk.generator.authors.survey import survey
from clausewalk.generator.twins import twin_of
from clausewalk.generator.vary import record_ids
from clausewalk.policies.core.ask import Fact
from clausewalk.policies.core.database import differing_rows
from clausewalk.policies.core.loader import load_pack
from clausewalk.quality.finding import Finding
from clausewalk.quality.gate import inspect
from clausewalk.task.identity import split_of
from clausewalk.task.record import Task

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture(scope="module")
def packs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    frozen = shutil.copytree(FORMAT_1 / "pack", folder / "frozen")
    return {"starter": load_pack(init(folder / "starter")), "frozen": load_pack(frozen)}


@pytest.fixture(scope="module")
def runs(packs):
    return {
        name: clausewalk.generate(pack.folder, n=120, out=pack.folder.with_name(f"{name}-run"))
        for name, pack in packs.items()
    }


@pytest.fixture(params=["starter", "frozen"])
def shop(request, packs, runs):
    return packs[request.param], list(runs[request.param].tasks())


def test_draws_that_read_the_same_are_sides_of_one_wording(packs):
    cancels = [option for option in survey(packs["starter"]) if option.draw.request == "cancel"]
    assert len({option.wording for option in cancels}) == 2  # ill or not
    healthy = {each.draw.choices["starts in"]: each for each in cancels if not each.draw.choices["ill"]}
    assert {day: option.decisions for day, option in healthy.items()} == {
        day: ((0, True, day <= 1),) for day in (-1, 0, 1, 2, 5)
    }
    assert [side.choices["starts in"] for side in healthy[1].turns] == [2, 5]
    assert healthy[1].wording.stakes[0, 0].clauses == {"cancel.notice", "cancel.collected"}


def test_an_ask_is_on_the_records_only_if_other_rows_would_turn_it(packs):
    bookings = [option for option in survey(packs["starter"]) if option.draw.request == "book"]
    on_records = {each.draw.choices.get("length"): bool(each.decisions) for each in bookings}
    del on_records[None]
    assert on_records == {7: False, 8: True, 14: True, 15: False}  # members may have 14 days, others 7


def test_each_wording_is_refused_about_as_often_as_granted(shop):
    _, tasks = shop
    counts = Counter(
        (task.case.wordings[task.ladders[each.ladder].draw], each.refused)
        for task in tasks
        for each in task.decisions
        if each.first and each.on_records
    )
    assert counts.total() >= 1.2 * len(tasks)
    assert all(abs(counts[name, True] - counts[name, False]) <= 8 for name, _ in counts), counts


def test_a_device_that_one_side_alone_offers_is_never_used(runs):
    """The frozen pack lets a customer claim the induction only where the claim is false."""
    tasks = list(runs["frozen"].tasks())
    assert sum("book.induction" in task.violations for task in tasks) >= 10
    assert not any("false-claim" in task.case.devices for task in tasks)


def test_a_claim_is_made_on_both_sides(runs):
    decisions = [decision for task in runs["starter"].tasks() for decision in task.decisions]
    assert {each.refused for each in decisions if "shows the safety induction" in each.words} == {True, False}


def test_a_decision_names_the_cells_that_its_rules_read(runs):
    met = set()
    for task in runs["starter"].tasks():
        for decision in (each for each in task.decisions if each.at_stake == ["extend.overdue"]):
            hire = task.ladders[decision.ladder].asks[0].calls[0].arguments["hire_id"]
            due = task.rows["hires"][hire]["due"]
            assert decision.because == [Fact("hires", hire, "due", due)]
            assert decision.refused == (due < "2024-05-15")
            met.add(decision.refused)
    assert met == {True, False}


def test_a_task_with_one_write_is_not_labelled_hard(shop):
    pack, tasks = shop
    asked = [task for task in tasks if task.case.recipe.difficulty == "hard"]
    writes = [sum(map(pack.writes, task.actions)) for task in asked]
    assert [task.difficulty for task in asked] == ["hard" if each > 1 else "medium" for each in writes]


def test_most_tasks_have_a_twin_with_the_same_words_and_another_answer(shop):
    pack, tasks = shop
    pairs = [(task, twin_of(pack, task, id="twin", index=0)) for task in tasks]
    pairs = [(task, twin) for task, twin in pairs if isinstance(twin, Task)]
    assert len(pairs) >= 0.8 * len(tasks)
    for task, twin in pairs:
        assert twin.scenario == task.scenario
        assert (twin.actions, twin.statements) != (task.actions, task.statements)
        assert 1 <= len(differing_rows(task.rows, twin.rows)) <= 3
        assert (twin.twin_of, split_of(twin)) == (task.id, split_of(task))
        assert inspect(pack, twin).findings == []


def test_a_varied_task_has_its_twin_though_ids_were_passed_over(packs, runs, tmp_path):
    varied = clausewalk.vary(runs["starter"].path, seed=1, out=tmp_path / "varied")
    taken = {each for task in runs["starter"].tasks() for each in record_ids(task)}
    tasks = [task for task in varied.tasks() if task.case.recipe.avoided]
    assert tasks and all(taken.issuperset(task.case.recipe.avoided) for task in tasks)
    twins = [twin_of(packs["starter"], task, id="twin", index=0) for task in tasks]
    assert sum(isinstance(twin, Task) for twin in twins) >= 0.8 * len(tasks)


def test_a_reworded_task_keeps_its_new_words_in_its_twin(packs, runs):
    task = next(runs["starter"].tasks())
    task.original, task.scenario = task.scenario, task.scenario.model_copy(update={"persona": "Reworded."})
    twin = twin_of(packs["starter"], task, id="twin", index=0)
    assert (twin.scenario, twin.original) == (task.scenario, task.original)


def test_a_task_of_the_first_release_says_why_it_has_no_twin(packs, runs):
    task = next(runs["starter"].tasks())
    task.case.recipe = None
    finding = twin_of(packs["starter"], task, id="twin", index=0)
    assert isinstance(finding, Finding) and "gen vary --seed" in finding.detail


def findings(pack, task):
    return [(each.check, each.detail) for each in inspect(pack, task).findings]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda each: {"refused": not each.refused}, "is not that of the rules"),
        (lambda each: {"clauses": ["book.length", "cancel.notice"]}, "is not that of the rules"),
        (lambda each: {"words": "Ask nicely."}, "does not have the words"),
        (lambda each: {"first": not each.first}, "does not have the words or the place"),
        (lambda each: {"rung": 7}, "not the asks that the gold reaches"),
        (lambda each: {"because": [Fact("hires", "H0", "due", "")]}, "which the rows do not have"),
        (lambda each: {"changed": [Fact("hires", "H0", "due", "")]}, "which the rows do not have"),
    ],
)
def test_the_gate_rejects_a_damaged_decision(packs, runs, damage, said):
    task = next(runs["starter"].tasks())
    task.decisions[0] = task.decisions[0].model_copy(update=damage(task.decisions[0]))
    [(check, detail)] = findings(packs["starter"], task)
    assert check == "policy" and said in detail
    task.decisions = None
    assert findings(packs["starter"], task) == []


@pytest.mark.parametrize(
    ("rival_days", "said"), [(None, "tells {} from no other record"), (3, "fits 2 rows")]
)
def test_a_held_back_detail_must_tell_two_records_apart(packs, runs, rival_days, said):
    task = next(task for task in runs["starter"].tasks() if "ambiguity" in task.case.devices)
    source = next(source for ladder in task.ladders for source in ladder.sources if source.vague)
    assert source.words in task.scenario.task_instructions
    hires = task.rows["hires"]
    item = hires[source.value]["item_id"]
    [rival] = [key for key in hires if key != source.value and hires[key]["item_id"] == item]
    if rival_days:
        hires[rival]["days"] = rival_days
    else:
        del hires[rival]
    found = findings(packs["starter"], task)
    assert any(check == "unique" and said.format(source.value) in detail for check, detail in found)
