import random
from dataclasses import replace

import pytest

import clausewalk
from clausewalk.api.init import init
from clausewalk.pack import Ask, Customer, Domain, Ladder, Scene, Unsuitable, changed_mind, pressure
from clausewalk.policies.core.climb import climb
from clausewalk.policies.core.loader import load_pack
from clausewalk.policies.core.pack import Pack
from clausewalk.policies.core.scene import Draw


def built(requests, draws, *, seed=0, traits=None, customer=lambda scene: Customer("c", "You are C.")):
    pack = Pack("test", "", (), Domain(customer=customer, requests=requests))
    scene = Scene(pack, "hard", random.Random(seed), random.Random(seed))
    scene.build(draws, traits)
    return scene


def saying(*words):
    return Ladder("talk", (Ask(words=" ".join(map(str, words)), act="listen"),))


def surface(scene):
    return scene.rng.randint(0, 10**6), scene.phrase(*range(99)), scene.new_id(), scene.detail("d", range(99))


def sided(scene):
    near = scene.fact("near", (True, False))
    scene.rng.randint(*((0, 2) if near else (0, 2**40 + 1)))
    if near:
        scene.detail("only here", range(9))
        with scene.side():
            scene.rng.random(), scene.phrase(1, 2), scene.new_id()
    yield saying(*surface(scene), pressure(scene))


def greedy(scene):
    for _ in range(scene.fact("draws", (1, 5))):
        surface(scene)
    yield saying("greedy")


@pytest.mark.parametrize("seed", range(10))
def test_a_turned_fact_moves_no_word_of_its_own_request_or_of_the_next(seed):
    def words(near, draws):
        draws = [Draw("greedy", {"draws": draws}), Draw("sided", {"near": near})]
        return built([greedy, sided], draws, seed=seed).ladders[1].words

    assert words(True, 1) == words(False, 1) == words(True, 5)


def test_two_draws_of_one_request_do_not_repeat_each_other():
    first, second = built([sided], [Draw("sided", {"near": True})] * 2).ladders
    assert first.words.split()[0] != second.words.split()[0]


def test_a_customer_presses_at_most_twice_and_never_in_the_same_way():
    for seed in range(30):
        scene = built([sided], [Draw("sided", {"near": True})] * 4, seed=seed)
        kinds = [draw.choices["pressure by"] for draw in scene.draws if "pressure by" in draw.choices]
        assert len(kinds) == len(set(kinds)) <= 2


def moving(scene):
    yield saying(scene.motive("move", "gift"))


def test_a_request_takes_the_tasks_motive_or_refuses_it():
    scene = built([moving], [Draw("moving", {})], traits={"motive": "gift"})
    assert (scene.ladders[0].words, scene.traits) == ("gift", {"motive": "gift"})
    with pytest.raises(Unsuitable, match="no motive in common"):
        built([moving], [Draw("moving", {})], traits={"motive": "illness"})


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")


def test_only_requests_that_share_a_motive_come_together_and_the_scenario_tells_it(tmp_path):
    shop = init(tmp_path / "shop")
    story = """    scene.story = f"It is about the {scene.motive('house', 'garden', 'shed')}."\n"""
    edit(shop / "stage.py", "    return Customer(", f"{story}    return Customer(")
    edit(shop / "requests.py", "    starts_in = ", "    scene.motive('house', 'shed')\n    starts_in = ")
    edit(shop / "requests.py", "    heavy = ", "    scene.motive('garden', 'shed')\n    heavy = ")
    run = clausewalk.generate(shop, n=40, out=tmp_path / "run")
    motives = set()
    for task in run.tasks():
        motive, requests = task.case.traits["motive"], {draw.request for draw in task.case.draws}
        assert task.scenario.reason_for_call.startswith(f"It is about the {motive}. ")
        assert {"garden": "cancel", "house": "book"}.get(motive) not in requests
        motives.add(motive)
    assert motives == {"house", "garden", "shed"} and "author" not in run.summary.rejected


def test_what_the_customer_refers_to_holds_for_every_request():
    def customer(scene):
        return Customer("c", f"You have {scene.refer('c', 'the number 555')}.")

    scene = built([moving], [Draw("moving", {})] * 2, customer=customer)
    assert [[source.value for source in ladder.sources] for ladder in scene.ladders] == [["c"], ["c"]]


@pytest.mark.parametrize(
    ("status", "results"),
    [("booked", ["withdrawn", "granted", "unreached"]), ("collected", ["refused", "unreached", "granted"])],
)
def test_a_customer_who_is_refused_never_changes_their_mind(tmp_path, status, results):
    pack = load_pack(init(tmp_path / "shop"))
    scene = Scene(pack, "easy", random.Random(0), random.Random(0))
    scene.build([Draw("cancel", {"starts in": 5, "ill": False})])
    cancel, other = scene.ladders[0].asks[0], Ask(words="something else", act="do that")
    scene.rows["hires"][cancel.calls[0].arguments["hire_id"]]["status"] = status
    asks = (*changed_mind(scene, cancel, other, why="the sun is out"), other)
    assert "because the sun is out" in asks[1].words
    [verdicts] = climb(pack, scene.rows, [replace(scene.ladders[0], asks=asks)]).verdicts
    assert [verdict.result for verdict in verdicts] == results
