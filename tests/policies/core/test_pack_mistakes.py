"""Each mistake is made in a fresh copy of the pack that `gen init` writes."""
# ruff: noqa: E501

import ast
import random
import re

import pytest

import clausewalk
from clausewalk.api.init import init
from clausewalk.policies.core.loader import load_pack

# The file, the text to replace and its replacement; then the file blamed and the cause given.
MISTAKES = {
    "stale quote": ("policy.md", "at most 7 days", "at most 8 days", "clauses.toml", '"book.length" is not in the policy'),
    "bad toml": ("clauses.toml", 'id = "book.length"', "id = book.length", "clauses.toml", "not valid TOML"),
    "unknown key": ("clauses.toml", "challenge = 3", "challange = 3", "clauses.toml", "challange"),
    "challenge out of range": ("clauses.toml", "challenge = 3", "challenge = 9", "clauses.toml", "less than or equal to 5"),
    "empty quote": ("clauses.toml", '"Give no advice on how to operate equipment"', '" "', "clauses.toml", "quote: it is empty"),
    "id twice": ("clauses.toml", '"book.induction"', '"book.length"', "clauses.toml", "two clauses"),
    "clause for unknown tool": ("clauses.toml", '["cancel_hire"]', '["cancel_hires"]', "clauses.toml", 'mean "cancel_hire"'),
    "syntax error": ("rules.py", "-> int:", "-> int", r"rules.py:\d+", "SyntaxError"),
    "missing import": ("stage.py", "import TODAY,", "import TOMORROW,", r"stage.py:\d+", "TOMORROW"),
    "missing module": ("stage.py", "from .records", "from .record", r"stage.py:\d+", "No module named '.record'"),
    "exit on import": ("stage.py", "HEAVY = (", "raise SystemExit(0)\nHEAVY = (", r"stage.py:\d+", "SystemExit"),
    "no domain": ("pack.py", "domain = ", "shop = ", "pack.py", "no `domain`"),
    "no customer": ("pack.py", "customer=stage.customer,", "", "pack.py", "no customer"),
    "undecorated tool": ("pack.py", "tools_in(tools)", "[tools.find]", "pack.py", "find. Make it a function under @tool"),
    "undecorated rule": ("pack.py", "rules_in(rules)", "[rules.longest_hire]", "pack.py", "under @rule"),
    "tool listed twice": ("pack.py", "tools_in(tools)", "tools_in(tools) * 2", "pack.py", "two entries named get_customer"),
    "rule on unlisted tool": ("pack.py", "tools_in(tools)", "tools_in(tools)[:5]", r"rules.py:\d+", "is on cancel_hire"),
    "claims for unknown tool": ("pack.py", '{"cancel_hire":', '{"cancel":', "pack.py", "names the tool cancel,"),
    "unusable row type": ("pack.py", "records.Item", "type('Odd', (), {})", "pack.py", "rows of items"),
    "unusable hint": ("tools.py", "extra_days: int", "extra_days: 'Days'", r"tools.py:\d+", "'Days' is not defined"),
    "unknown ordered argument": ("tools.py", 'ordered=["payments"]', 'ordered=["pay"]', r"tools.py:\d+", 'no argument "pay"'),
    "rule for unknown clause": ("rules.py", '"cancel.notice"', '"cancel.notise"', r"rules.py:\d+", 'mean "cancel.notice"'),
    "rule that raises": ("rules.py", 'profile["member"]', 'profile["tier"]', r"rules.py:\d+", "KeyError: 'tier'"),
    "tool that raises": ("tools.py", '= "cancelled"\n    return', "= 1 / 0\n    return", r"tools.py:\d+", "tool cancel_hire raised ZeroDivisionError"),
    "unmarked write": ("tools.py", "@tool(writes=True)\ndef cancel", "@tool()\ndef cancel", r"tools.py:\d+", "cancel_hire changes the database"),
    "view that raises": ("views.py", 'item | {"id": key}', 'item + {"id": key}', r"views.py:\d+", "view items raised TypeError"),
    "detour that raises": ("detours.py", "refused.name ==", "refused.tool ==", r"detours.py:\d+", "detours raised AttributeError"),
    "request that raises": ("requests.py", "starts_in < 0", "starts_in < '0'", r"requests.py:\d+", "cancel raised TypeError"),
    "request that returns": ("requests.py", 'yield Ladder("cancel', 'return Ladder("cancel', r"requests.py:\d+", "yields nothing"),
    "calls not a tuple": ("requests.py", 'hire["hire_id"]),),', 'hire["hire_id"])),', r"requests.py:\d+", "asks.0.calls"),
    "wrong argument": ("requests.py", "cancel_hire(hire_id=", "cancel_hire(id=", r"requests.py:\d+", "there is no id"),
    "aside for unknown clause": ("requests.py", '"general.confirm"', '"general.confirms"', "shop", 'mean "general.confirm"'),
    "customer not returned": ("stage.py", "return Customer(", "Customer(", r"stage.py:\d+", "not a Customer"),
    "fraction as an option": ("stage.py", '"member", (False, True)', '"member", (0.5,)', r"stage.py:\d+", '"member" has the float 0.5'),
    "fraction as a fact": ("requests.py", "(-1, 0, 1, 2, 5)", "(1.5,)", r"requests.py:\d+", '"starts in" has the float 1.5'),
    "customer before it exists": ("stage.py", '"name": name,', '"name": scene.customer.id,', r"stage.py:\d+", "what customer() returns"),
    "tool that uses chance": ("tools.py", """f"N{len(db['hires']) + 1:05d}\"""", "__import__('uuid').uuid4().hex", r"tools.py:\d+", "tool book_hire gives another result each time"),
    "rows not json": ("stage.py", '"vouchers": {},', '"vouchers": set(),', r"requests.py:\d+", '"vouchers" in the rows is a set'),
}  # fmt: skip


@pytest.fixture
def shop(tmp_path):
    return init(tmp_path / "shop")


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_one_line_with_file_and_cause(gen, shop, tmp_path, mistake):
    name, old, new, blamed, cause = MISTAKES[mistake]
    text = (shop / name).read_text("utf-8")
    assert old in text
    (shop / name).write_text(text.replace(old, new, 1), "utf-8")
    result = gen("--domain", shop, "--n", 20, "--difficulty", "hard", "--out", tmp_path / "run")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert re.search(f"{blamed}: ", result.err)
    assert cause in result.err


@pytest.mark.parametrize("name", ["policy.md", "clauses.toml"])
def test_a_missing_file_is_named(gen, shop, tmp_path, name):
    (shop / name).unlink()
    result = gen("--domain", shop, "--out", tmp_path / "run")
    assert result.status == 2
    assert f"it has no {name}" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_give_the_same_tasks(shop, tmp_path, encoding):
    def tasks(out):
        return (clausewalk.generate(shop, n=5, out=tmp_path / out).path / "tasks.jsonl").read_bytes()

    clean = tasks("clean")
    for path in (shop / "policy.md", shop / "clauses.toml"):
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert tasks("windows") == clean


def test_keywords_may_be_in_any_letter_case(shop):
    clean, path = load_pack(shop).clauses, shop / "clauses.toml"
    path.write_text(
        path.read_text("utf-8").replace('"general"', '"General"').replace('"db"', '"DB"'), "utf-8"
    )
    assert load_pack(shop).clauses == clean


def names_in_use(tree):
    """The names that a file reads, but for those in annotations, which may never be evaluated."""
    hints = [getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns")]
    hinted = {inner for hint in hints if hint for inner in ast.walk(hint)}
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in hinted]
    return [node for node in names if isinstance(node.ctx, ast.Load)]


@pytest.mark.parametrize("seed", range(20))
def test_a_misspelt_name_stops_the_run_at_its_line(gen, shop, tmp_path, seed):
    # Generating runs every line of these files. It leaves out most of the tools' checks.
    rng = random.Random(seed)
    path = shop / rng.choice(["pack.py", "records.py", "rules.py", "detours.py", "stage.py", "requests.py"])
    tree = ast.parse(path.read_text("utf-8"))
    rng.choice(names_in_use(tree)).id = "misspelt"
    text = ast.unparse(tree)
    path.write_text(text, "utf-8")
    line = text[: text.index("misspelt")].count("\n") + 1
    result = gen("--domain", shop, "--n", 40, "--difficulty", "hard", "--out", tmp_path / "run")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert f"{path}:{line}: " in result.err
    assert "'misspelt' is not defined" in result.err
