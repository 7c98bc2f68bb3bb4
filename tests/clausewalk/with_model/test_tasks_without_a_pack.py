"""A policy with no tools of its own: what the agent can do, and what the author and the judges are told."""

import pytest

from clausewalk.policies.core.record_tools import add_record, get_record, update_record
from clausewalk.policies.core.tool import ToolError
from tests.support.scripted_staff import Staff, parts_of


def test_the_agent_can_change_and_add_records():
    rows = {"bills": {"B1": {"status": "due"}}}
    db, answer = update_record.run(rows, {"table": "bills", "record_id": "B1", "changes": {"status": "paid"}})
    assert (answer["table"], answer["record_id"], answer["changed"]) == ("bills", "B1", {"status": "paid"})
    db, added = add_record.run(db, {"table": "refunds", "fields": {"amount": 5}})
    assert get_record.run(db, {"table": "bills", "record_id": "B1"})[1] == {"status": "paid"}
    assert get_record.run(db, {"table": "refunds", "record_id": added["record_id"]})[1] == {"amount": 5}
    assert rows == {"bills": {"B1": {"status": "due"}}}
    with pytest.raises(ToolError, match="no record B2"):
        update_record.run(db, {"table": "bills", "record_id": "B2", "changes": {}})


def test_the_author_and_the_judges_see_the_tools_and_what_the_customer_does_not_know(desk):
    desk.staff = Staff(author=lambda parts, reply: reply | {"unknown_info": "Your PIN."})
    assert desk.generate("--n", 1).status == 0
    for stage in ("author", "policy"):
        assert "update_record" in parts_of(desk.asked(stage)[0])["tools"]
    for stage in ("violations", "description", "policy"):
        assert "What the customer does not know:\nYour PIN." in parts_of(desk.asked(stage)[0])["description"]


@pytest.mark.parametrize("failure", ["cannot_be_done", "open_question"])
def test_a_task_that_is_impossible_or_open_to_two_answers_is_rejected_whatever_its_score(desk, failure):
    verdict = {"reasons": ["It rests on a guess."], "failure": failure, "score": 9}
    desk.staff = Staff(policy=lambda parts, reply: verdict)
    done = desk.generate("--n", 1, "--json")
    assert (done.status, done.json["tasks"], list(done.json["rejected"])) == (1, 0, ["judge-policy"])
