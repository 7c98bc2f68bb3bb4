import json

import pytest

import clausewalk
from clausewalk.policies.core.loader import built_in_names, load_pack
from tests.support.harness import Harness, gold, launch, rewards
from tests.support.shop import add_terms, copy_shop, edit


@pytest.fixture
def shop(tmp_path):
    return add_terms(copy_shop(tmp_path / "shop"))


def surcharges(run):
    """What each gold booking pays beyond the day rate."""
    return {
        sum(share["amount"] for share in call.arguments["payments"])
        - call.arguments["days"] * task.rows["items"][call.arguments["item_id"]]["day_rate"]
        for task in clausewalk.open_run(run).tasks()
        for call in task.actions
        if call.name == "book_hire"
    }


def test_a_runs_terms_reach_its_policy_its_gold_and_every_later_command(gen, shop, tmp_path):
    run, terms = tmp_path / "run", {"longest": 5, "fee": 15}
    made = gen("--domain", shop, "--n", 10, "--term", "fee=15", "--term", "longest=5", "--out", run, "--json")
    assert made.json["terms"] == gen("show", run, "--json").json["terms"] == terms
    assert gen("fill", run, "--n", 5, "--json").json["terms"] == terms
    assert gen("vary", run, "--seed", 1, "--out", tmp_path / "varied", "--json").json["terms"] == terms
    assert surcharges(run) == surcharges(tmp_path / "varied") == {15}
    assert "at most 5 days" in clausewalk.open_run(run).episode("0").policy
    assert json.loads((run / "manifest.json").read_text("utf-8"))["format"] == 2
    refused = gen("--domain", shop, "--n", 20, "--out", run)
    assert refused.status == 2 and "made with terms longest=5, fee=15" in refused.err


@pytest.mark.parametrize("format", ["tau2", "tau1"])
def test_an_audit_of_an_export_uses_its_terms(gen, shop, tmp_path, format):
    run = clausewalk.generate(shop, n=10, terms={"fee": 15}, out=tmp_path / "run").path
    out = clausewalk.export(run, format=format, out=tmp_path / "export").path
    assert surcharges(run) == {15}
    assert gen("audit", out, "--domain", shop, "--out", tmp_path / "audit", "--json").json["findings"] == []


def test_random_terms_follow_the_seed_and_give_way_to_a_named_one(shop, tmp_path):
    def drawn(seed, **named):
        options = {"seed": seed, "terms": named, "out": tmp_path / "run", "overwrite": True}
        return tuple(clausewalk.generate(shop, n=1, random_terms=True, **options).summary.terms.values())

    first = [drawn(seed) for seed in range(4)]
    assert drawn(0) == first[0] and len(set(first)) > 1 and (7, 0) not in first
    assert drawn(0, longest=7) == (7, first[0][1])


def test_vary_derives_the_same_cases_gold_again_under_other_terms(gen, shop, tmp_path):
    first = clausewalk.generate(shop, n=12, out=tmp_path / "first")
    done = gen("vary", first.path, "--term", "fee=15", "--out", tmp_path / "second", "--json")
    assert (done.status, done.json["terms"]) == (0, {"longest": 7, "fee": 15})
    second = clausewalk.open_run(tmp_path / "second")
    assert [task.case.draws for task in second.tasks()] == [task.case.draws for task in first.tasks()]
    assert (surcharges(first.path), surcharges(second.path)) == ({0}, {15})
    assert "plus $15" in (second.path / "policy.md").read_text("utf-8")
    assert (
        clausewalk.vary(second.path, random_terms=True, out=tmp_path / "third").summary.terms
        != done.json["terms"]
    )


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--term", "fee"], "NAME=VALUE"),
        (["--term", "fee=3"], "Give one of 0, 15"),
        (["--term", "fee=0", "--term", "fee=15"], "two values"),
    ],
)
def test_a_bad_term_gets_one_line_and_writes_nothing(gen, shop, tmp_path, options, said):
    done = gen("--domain", shop, "--out", tmp_path / "run", *options)
    assert (done.status, done.err.count("\n"), said in done.err) == (2, 1, True)
    assert not (tmp_path / "run").exists()


def test_a_pack_without_the_runs_term_is_refused(gen, shop, tmp_path):
    run = clausewalk.generate(shop, n=2, terms={"longest": 9}, out=tmp_path / "run").path
    edit(shop / "terms.py", "(7, 5, 9)", "(7, 5)")
    assert "was made with longest=9" in gen("fill", run).err
    assert (
        "no terms to draw"
        in gen("--domain", copy_shop(tmp_path / "plain"), "--random-terms", "--out", run).err
    )


def terms_in_tools(name):
    return {term.name: term.values[-1] for term in load_pack(name).domain.terms if term.in_tools}


@pytest.mark.parametrize("name", [name for name in built_in_names() if terms_in_tools(name)])
def test_an_export_carries_our_tools_where_the_harnesss_own_fix_a_term(name, tmp_path):
    pytest.importorskip("tau2")
    terms = terms_in_tools(name)
    run = clausewalk.generate(name, n=20, terms=terms, out=tmp_path / "run")
    first = clausewalk.export(run.path, format="tau1", out=tmp_path / "first").path
    settings = json.loads((first / "benchmark.json").read_text("utf-8"))
    assert (settings["stock"], settings["terms"]) == (False, terms)
    harness, pack, default = Harness(run.path), load_pack(name, terms), load_pack(name)
    assert not any(harness.disagreement(pack, task) for task in run.tasks())
    telling = next(task for task in run.tasks() if harness.disagreement(default, task))
    assert rewards(launch(run.path, {telling.id: gold(telling)})) == {telling.id: [1]}
