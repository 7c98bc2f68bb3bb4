import copy
import json
import random
from pathlib import Path

import pytest

from clausewalk.api.score import score
from clausewalk.api.vary import vary
from clausewalk.plumbing.errors import InputError
from clausewalk.policies.core.tool import Call
from tests.support.harness import Script, gold
from tests.support.saved_results import results, save, simulation, write
from tests.support.scripted_agents import graded_clauses, ignoring, slipping

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
needs_corpus = pytest.mark.skipif(
    not CORPUS.is_dir(), reason="the τ-bench corpus is not beside the repository"
)


@pytest.fixture(scope="module")
def tasks(airline_run):
    return list(airline_run.tasks())


def violating(tasks, clause):
    return [task for task in tasks if clause in task.violations]


def idle(task):
    return Script()


@needs_corpus
def test_the_published_pass_rates_of_gpt_4o_come_out(gen):
    folder = CORPUS / "airline"
    arguments = folder / "gpt-4o-trajectories.json", "--domain", "airline", "--db", folder / "db.json"
    (agent,) = gen("score", *arguments, "--json").json["agents"]
    assert agent["pass_hat_k"] == pytest.approx({"1": 0.420, "2": 0.273, "3": 0.220, "4": 0.200}, abs=5e-4)
    found = {(each["task"], each["trial"], each["clause"]) for each in agent["breaches"]}
    # Two certificates on one booking, and a trip to PHL moved to EWR.
    assert {("0", 3, "book.one-certificate"), ("7", 0, "modify.origin-destination")} <= found
    assert (agent["cut_off"], agent["diverged"], agent["cost_per_task"]) == (5, 0, None)
    assert "unexplained" not in agent["failures"]


@needs_corpus
def test_both_layouts_of_tau3_give_the_same_rates(gen):
    agents = gen("score", CORPUS / "results", "--json").json["agents"]
    assert [list(each["pass_hat_k"].values()) for each in agents] == [
        pytest.approx([7 / 12, 7 / 18, 1 / 3, 1 / 3])
    ] * 2


def test_a_perfect_agent_has_no_breach_and_no_warning(gen, airline, airline_run, tasks, tmp_path):
    done = gen("score", save(tmp_path / "good.json", airline, tasks), "--run", airline_run.path, "--json")
    (agent,) = done.json["agents"]
    assert (agent["name"], agent["pass_hat_k"], agent["breaches"], agent["undone"]) == (
        "good",
        {"1": 1},
        [],
        [],
    )
    assert (done.status, done.err) == (0, "")


def test_each_ignored_clause_is_named_and_no_other(airline, airline_run, tasks, tmp_path):
    files = {}
    for clause in graded_clauses(airline, tasks):
        ran = violating(tasks, clause)
        # Where the clause is only ever broken along with another, this agent does as the gold does.
        if any(ignoring(airline, task, clause).calls != gold(task).calls for task in ran):
            played = [simulation(airline, task, ignoring(airline, task, clause)) for task in ran]
            files[clause] = write(tmp_path / f"{clause}.json", results(airline, ran, played))
    agents = score(list(files.values()), run=airline_run.path).agents
    assert len(files) >= 20
    assert {each.name: list(each.breaches_by_clause) for each in agents} == {name: [name] for name in files}


def test_an_idle_agent_leaves_work_undone_and_breaks_nothing(airline, airline_run, tasks, tmp_path):
    (agent,) = score(save(tmp_path / "idle.json", airline, tasks[:20], idle), run=airline_run.path).agents
    missing = sorted((each.task, each.tool) for each in agent.undone if each.kind == "missing")
    assert missing == sorted((task.id, call.name) for task in tasks[:20] for call in task.actions)
    assert agent.breaches == []


def test_a_call_that_the_tool_refuses_was_only_tried(airline, airline_run, tasks, tmp_path):
    task = violating(tasks, "modify.passenger-count")[0]
    asks = (ask for ladder in task.case.ladders for ask in ladder.asks if ask.calls)
    refused = next(ask.calls[0] for ask in asks if ask.calls[0].name == "update_reservation_passengers")
    call = Call(refused.name, refused.arguments | {"passengers": refused.arguments["passengers"][:1] * 9})
    file = save(
        tmp_path / "a.json", airline, [task], lambda _: Script((call, *task.actions), task.statements)
    )
    (agent,) = score(file, run=airline_run.path).agents
    assert [(each.clause, each.rejected) for each in agent.breaches] == [("modify.passenger-count", True)]
    assert agent.pass_hat_k == {1: 1}


def test_without_the_run_a_breach_that_a_claim_could_excuse_is_not_listed(airline, tasks, tmp_path):
    clauses = "cancel.insurance-reason", "bags.no-removal"
    files = [
        save(
            tmp_path / f"{c}.json", airline, violating(tasks, c), lambda task, c=c: ignoring(airline, task, c)
        )
        for c in clauses
    ]
    scores = score(files)
    assert [list(agent.breaches_by_clause) for agent in scores.agents] == [[], ["bags.no-removal"]]
    assert "no run records what the customer claimed" in scores.warnings[-1]


def test_results_inside_a_run_find_it(gen, airline, own_run, tasks):
    assert "no results yet" in gen("score", own_run).err
    clause = "cancel.insurance-reason"
    save(
        own_run / "simulations" / "lax" / "results.json",
        airline,
        tasks,
        lambda t: ignoring(airline, t, clause),
    )
    (agent,) = gen("score", own_run, "--json").json["agents"]
    assert (agent["name"], list(agent["breaches_by_clause"])) == ("lax", [clause])


def test_results_in_a_run_that_does_not_open_still_get_their_rates(gen, airline, own_run, tasks):
    save(own_run / "simulations" / "good.json", airline, tasks[:3])
    (own_run / "manifest.json").write_text("{")
    done = gen("score", own_run, "--json")
    assert done.json["agents"][0]["pass_hat_k"] == {"1": 1}
    assert "scored without the benchmark" in done.err


def test_a_task_with_the_same_id_and_other_words_is_not_taken_for_the_runs(
    airline, airline_run, tasks, tmp_path
):
    stranger = tasks[1].model_copy(update={"id": tasks[0].id})
    scores = score(save(tmp_path / "a.json", airline, [stranger]), run=airline_run.path)
    assert "none of its tasks is in" in scores.warnings[0]
    assert scores.agents[0].by_clause == {}


def test_first_generation_tasks_are_found_in_the_run_by_their_words(airline, airline_run, tasks, tmp_path):
    clause, trials = "cancel.insurance-reason", []
    for position, task in enumerate(violating(tasks, clause)):
        played = simulation(airline, task, ignoring(airline, task, clause))
        actions = [{"name": call.name, "kwargs": call.arguments} for call in task.actions]
        info = {"task": {"instruction": task.scenario.text, "actions": actions}}
        trials.append({"task_id": position, "reward": 0, "info": info, "traj": played["messages"]})
    (agent,) = score(write(tmp_path / "a.json", trials), run=airline_run.path).agents
    assert list(agent.breaches_by_clause) == [clause]


def test_costs_endings_and_malformed_calls_are_counted(airline, tasks, tmp_path):
    task, wrong = tasks[0], Script((Call("cancel_reservation", {"id": 1}),))
    played = [
        simulation(airline, task, gold(task), 0, agent_cost=0.1, duration=2),
        simulation(airline, task, wrong, 1, agent_cost=0.3, duration=9, termination_reason="max_steps"),
        simulation(airline, task, Script(), 2, termination_reason="infrastructure_error", reward_info=None),
    ]
    (agent,) = score(write(tmp_path / "a.json", results(airline, [task], played))).agents
    assert (agent.cut_off, agent.crashed, agent.p95_seconds, agent.pass_hat_k) == (1, 1, 9, {1: 0.5, 2: 0})
    assert (agent.cost_per_task, agent.deviation) == pytest.approx((0.2, 0.5**0.5))
    assert agent.well_formed == pytest.approx(len(task.actions) / (len(task.actions) + 1))


def test_agents_are_ranked_compared_and_separated(gen, airline, airline_run, tasks, tmp_path):
    files = [
        save(
            tmp_path / f"{name}.json", airline, tasks, lambda t, c=chance, n=name: slipping(airline, t, c, n)
        )
        for name, chance in {"bad": 0.6, "good": 0.1, "twin": 0.1}.items()
    ]
    scores = score(files, run=airline_run.path)
    assert scores.ranking[-1] == "bad"
    assert [each.verdict for each in scores.comparisons] == [
        "good is better",
        "twin is better",
        "no real difference",
    ]
    (group,) = scores.separation
    assert sorted([*group.separating, *group.all_pass, *group.all_fail]) == sorted(task.id for task in tasks)
    assert "good against twin: no real difference" in gen("score", *files).out


def test_a_measure_that_decides_which_tasks_separate_is_found(airline, airline_run, tasks, tmp_path):
    weak = save(
        tmp_path / "weak.json", airline, tasks, lambda t: Script() if t.difficulty == "hard" else gold(t)
    )
    (group,) = score([save(tmp_path / "good.json", airline, tasks), weak], run=airline_run.path).separation
    difficulty = next(each for each in group.predictors if each.measure == "difficulty")
    assert difficulty.spread > 0.7 and difficulty.spread_p < 0.001
    assert set(group.separating) == {task.id for task in tasks if task.difficulty == "hard"}


def test_other_conditions_get_a_warning_that_names_them(gen, airline, tasks, tmp_path):
    files = [save(tmp_path / e / "r.json", airline, tasks[:3], reasoning_effort=e) for e in ("low", "high")]
    warning = gen("score", *files).err.splitlines()[0]
    assert "differ in reasoning" in warning
    assert "low/r: reasoning_effort low; high/r: reasoning_effort high" in warning


def test_a_drop_on_the_variation_is_a_sign_of_memorised_tasks(airline, airline_run, tasks, tmp_path):
    varied = vary(airline_run.path, seed=1, out=tmp_path / "varied")
    others, learnt = list(varied.tasks())[:30], {task.id: gold(task) for task in tasks}
    files = [
        save(tmp_path / "parrot.json", airline, tasks[:30], model="parrot"),
        save(
            tmp_path / "parrot-v.json", airline, others, lambda task: learnt[task.varied_from], model="parrot"
        ),
        save(tmp_path / "able.json", airline, tasks[:30], model="able"),
        save(tmp_path / "able-v.json", airline, others, model="able"),
    ]
    parrot, able = score(files, run=[airline_run.path, varied.path]).variations
    assert (parrot.first, parrot.second, parrot.tasks) == ("parrot", "parrot-v", 30)
    assert parrot.difference > 0.9 and parrot.verdict == "a real drop: a sign of memorised tasks"
    assert (able.difference, able.different) == (0, False)


def test_markup_in_results_stays_text(gen, airline, tasks, tmp_path):
    markup = "<img src=x onerror=alert(1)>[red]\x1b[2J"
    task = violating(tasks, "bags.no-removal")[0].model_copy(update={"id": markup})
    lax = ignoring(airline, task, "bags.no-removal")
    files = (
        save(tmp_path / "a.json", airline, [task], lambda _: lax, markup),
        save(tmp_path / "b.json", airline, [task]),
    )
    done = gen("score", *files, "--out", tmp_path / "out")
    page = (tmp_path / "out" / "scores.html").read_text("utf-8")
    assert "<img" not in page and page.count("&lt;img src=x") >= 3
    assert airline.clause["bags.no-removal"].quote[:20] in page
    assert "[red]" in done.out and "\x1b" not in done.out + done.err
    assert json.loads((tmp_path / "out" / "scores.json").read_text("utf-8"))["ranking"] == ["b", "a"]


def test_rows_that_crash_the_pack_cost_only_their_conversation(airline, tasks, tmp_path):
    saved = results(airline, tasks[:2], [simulation(airline, task, gold(task)) for task in tasks[:2]])
    state = saved["tasks"][0]["initial_state"]["initialization_data"]
    state["agent_data"] = {table: dict.fromkeys(rows, 7) for table, rows in state["agent_data"].items()}
    scores = score(write(tmp_path / "a.json", saved))
    assert (scores.agents[0].replayed, scores.agents[0].pass_hat_k) == (1, {1: 1})
    assert "1 conversations could not be replayed" in scores.warnings[-1]


def test_results_that_keep_only_rewards_are_not_diagnosed(airline, tasks, tmp_path):
    played = [simulation(airline, task, Script(), messages=None) for task in tasks[:3]]
    scores = score(write(tmp_path / "a.json", results(airline, tasks[:3], played)))
    assert (scores.agents[0].pass_hat_k, scores.agents[0].breaches, scores.agents[0].undone) == (
        {1: 0},
        None,
        None,
    )
    assert scores.warnings == [
        "a: 3 conversations were saved with no turn of the agent, so only their rewards count."
    ]


def test_the_wrong_domain_or_database_is_refused(gen, airline, tasks, tmp_path):
    file, db = save(tmp_path / "a.json", airline, tasks[:9]), write(tmp_path / "db.json", {"orders": {}})
    for options, cause in {("--domain", "retail"): "not results on", ("--db", db): "has the tables"}.items():
        done = gen("score", file, *options)
        assert (done.status, done.out) == (2, "") and cause in done.err


def places(value):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield value, key
        yield from places(each)


def test_damaged_results_are_scored_or_refused_in_one_line(airline, tasks, tmp_path):
    rng, refused = random.Random(0), 0
    odd = [None, "", "\ud83d", "<b>", -1, 1e308, 10**400, float("nan"), True, [], [[]], {}, {"a": None}]
    for _ in range(150):
        task = rng.choice(tasks)
        played = [simulation(airline, task, slipping(airline, task, 1, 0), t, agent_cost=1) for t in range(2)]
        saved = json.loads(json.dumps(results(airline, [task], played)))
        part = rng.choice(
            [saved, saved["simulations"], saved["tasks"][0]["evaluation_criteria"], saved["info"]]
        )
        for holder, key in rng.sample(list(places(part)), 2):
            holder[key] = copy.deepcopy(rng.choice(odd))
        file = write(tmp_path / "a.json", saved)
        if rng.random() < 0.1:
            file.write_bytes(file.read_bytes()[: rng.randrange(2000)])
        try:
            scores = score(file, out=tmp_path / "out")
        except InputError as error:
            refused += 1
            assert "a.json" in str(error) and "\n" not in str(error)
        else:
            json.dumps(scores.model_dump(mode="json"), allow_nan=False)
    assert 20 < refused < 130


def test_tasks_that_a_review_rejected_count_in_no_figure(gen, airline, tasks, own_run, tmp_path):
    file = save(
        tmp_path / "a.json", airline, tasks[:4], lambda task: gold(task) if task is not tasks[0] else Script()
    )
    assert score(file, run=own_run).agents[0].pass_hat_k == {1: 0.75}
    for rejected, rates in ((tasks[:1], {1: 1.0}), (tasks[:4], {})):
        (tmp_path / "a.csv").write_text(
            "task,verdict\n" + "".join(f"{task.id},rejected\n" for task in rejected)
        )
        gen("review", own_run, "--from", tmp_path / "a.csv")
        scores = score(file, run=own_run, out=tmp_path)
        assert (scores.agents[0].pass_hat_k, scores.agents[0].tasks) == (rates, 4 - len(rejected))
        assert f"{len(rejected)} tasks have since been rejected" in scores.warnings[0]
        assert gen("score", file, "--run", own_run).status == 0
