"""Nothing in a pack runs as code, reaches a file, the clock or chance, or runs without end."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from clausewalk.plumbing.errors import PackError
from clausewalk.policies.data import sandbox
from clausewalk.policies.data.sandbox import SqlError
from tests.support.data_packs import built_in, edited, library_rows, rule_edit
from tests.support.manual import ROOT

RENEWAL = 'do = "update loans set due = due + 14, renewals = renewals + 1 where id = :loan_id"'
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n"
JOIN = ", ".join(f"books b{number}" for number in range(12))


def judge(sql):
    return edited(rule_edit(sql)).actions["renew_loan"].judge(library_rows(), {"loan_id": "L1"})


def bare_select(sql, *parameters):
    """Past the check of the words, to see that the sandbox holds by itself."""
    box = built_in("library").rules[0].expression.scope.sandbox
    return box.select(sql, parameters, library_rows(), ["books", "loans"])


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("date('now') > :loan_id.due", "reads the clock"),
        ("date() > :loan_id.due", "reads the clock"),
        ("julianday(:loan_id.member.name) > 0", "reads the clock"),
        ("CURRENT_DATE > :loan_id.due", "reads the clock"),
        ("random() > 0", "uses chance"),
        (f"({ENDLESS}) > 0", "could run without end"),
        ("load_extension('x') is null", "function load_extension is not allowed"),
        ("length(zeroblob(999999999)) > 0", "function zeroblob is not allowed"),
        ("length(printf('%999999999d', 1)) > 0", "is not allowed"),
        ("exists (select 1 from sqlite_master)", "the pack's own tables"),
        ("exists (select 1 from pragma_database_list)", "the pack's own tables"),
        ("1); attach 'x' as y; select (1", "brackets do not match"),
        ("1; pragma writable_schema = 1", "semicolon"),
    ],
)
def test_a_rule_that_reaches_beyond_the_rows_is_refused_on_loading(sql, cause):
    with pytest.raises(
        PackError, match=f'^mine/pack.toml: clause."renew.overdue".refuse.renew_loan: .*{cause}'
    ):
        edited(rule_edit(sql))


@pytest.mark.parametrize("statement", ["ATTACH '{}' as other", "vacuum into '{}'", "PRAGMA temp_store = 1"])
def test_no_statement_can_open_a_file_or_change_a_setting(statement, tmp_path):
    statement = statement.format(tmp_path / "made.db")
    with pytest.raises(PackError, match=r"actions.renew_loan.do\[1\]: \w+ is not allowed"):
        edited((RENEWAL, f"do = '''{statement} '''"))
    with pytest.raises(SqlError):
        bare_select(statement)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "sql",
    ["select date(?1)", "select current_date, ?1", "select random(), ?1", f"{ENDLESS} where ?1 = 'now'",
     "delete from loans where ?1 = 'now'"],
)  # fmt: skip
def test_the_authorizer_refuses_whatever_the_words_are(sql):
    assert bare_select("select count(*), ?1 from loans", "now") == ((1, "now"),)
    with pytest.raises(SqlError, match=r"not allowed|more than read"):
        bare_select(sql, "now")


def test_a_huge_join_is_stopped_and_the_next_statement_runs():
    with pytest.raises(SqlError, match="more than 200,000 steps"):
        bare_select(f"select count(*) from {JOIN} where b0.price + b11.price > 0")
    assert bare_select("select count(*) from books") == ((8,),)
    with pytest.raises(PackError, match=r"renew.overdue.*steps.*Join fewer tables"):
        judge(f"(select sum(b0.price + b11.price) from {JOIN}) > 0")


def test_slow_steps_are_stopped_by_their_time(monkeypatch):
    sql = "select sum(a.price + d.price) from books a, books b, books c, books d where ?1"
    assert bare_select(sql, 1)
    monkeypatch.setattr(sandbox, "MAX_CPU_SECONDS", -1)
    with pytest.raises(SqlError, match="takes more than"):
        bare_select(sql, 2)


def test_a_text_cannot_be_doubled_without_end():
    sql = "select title as t from books"
    for _ in range(10):
        sql = f"select t || t as t from ({sql}) limit 8"
    with pytest.raises(PackError, match="more than 4,000 bytes"):
        judge(f"(select max(length(t)) from ({sql})) > 0")


def test_a_billion_rows_can_be_neither_drawn_nor_inserted():
    with pytest.raises(PackError, match=r"tables.loans.count\[2\]: .*less than or equal to 20"):
        edited(("count = [1, 8]", "count = [1, 1000000000]"))
    with pytest.raises(PackError, match=r"columns.amount.range: it has over 30,000 values"):
        edited(("range = [2, 30]", "range = [2, 1000000000]"))
    nested = "".join(
        f'[tables.{name}]\nnoun = "x"\ncount = [20, 20]\ncolumns.above = {{ ref = "{above}" }}\n'
        for name, above in (("a", "loans"), ("b", "a"))
    )
    with pytest.raises(PackError, match="tables: a task could have over 400 rows"):
        edited(more=nested)
    cells = ":loan_id.member, :today, 1, 'paid'"
    insert = f"insert into fees (member, charged, amount, status) select {cells} from {JOIN}"
    with pytest.raises(PackError, match="more than 100 rows"):
        edited((RENEWAL, f'do = "{insert}"')).actions["renew_loan"].apply(library_rows(), {"loan_id": "L1"})


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux counts it")
def test_a_huge_sort_of_long_texts_stays_within_bounded_memory():
    texts = f"select '{'x' * 3500}' || b11.title as t from {JOIN}"
    sql = f"exists (select 1 from ({texts} order by 1 limit 9999999))"
    program = (
        "import resource, sys\n"
        "from tests.support.data_packs import edited, library_rows, rule_edit\n"
        "action = edited(rule_edit(sys.argv[1])).actions['renew_loan']\n"
        "resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))\n"
        "action.judge(library_rows(), {'loan_id': 'L1'})\n"
    )
    done = subprocess.run([sys.executable, "-c", program, sql], cwd=ROOT, capture_output=True, text=True)
    assert "it takes more than 200,000 steps" in done.stderr


@pytest.mark.parametrize(
    "slot",
    ["{loan_id.__class__}", "{loan_id[0]}", "{loan_id!r}", "{loan_id:>999999999}", "{0}", "{{ 7 * 7 }}"],
)
def test_a_template_can_only_name_a_value(slot):
    with pytest.raises(PackError, match=r"actions.renew_loan.ask: braces may hold only a name"):
        edited(("renew {loan_id}", f"renew {{loan_id}} {slot}"))


def test_a_name_cannot_carry_sql():
    with pytest.raises(PackError, match="this is no name"):
        edited(("columns.traced =", 'columns."x); drop table loans; --" ='))


def test_threads_that_share_a_pack_each_see_their_own_rows():
    action = built_in("library").actions["renew_loan"]

    def refusals(owed):
        dbs = [library_rows(F1={"amount": owed + cents / 100}) for cents in range(99)]
        return {len(action.judge(db, {"loan_id": "L1"}).broken) for db in dbs}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(refusals, [5, 30] * 4)) == [{0}, {1}] * 4


def test_the_run_time_half_needs_nothing_that_an_export_lacks():
    program = (
        "import sys, clausewalk.policies.data.loading\n"
        "print(*(name for name in sys.modules if name.startswith(('clausewalk.', 'faker', 'markdown_it'))))"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    shipped = ("clausewalk.plumbing", "clausewalk.policies.core", "clausewalk.policies.data")
    assert "clausewalk.policies.data.sandbox" in loaded
    assert [name for name in loaded if not name.startswith(shipped) or ".tasks" in name] == [
        "clausewalk.policies"
    ]
