"""An equipment-hire shop, as a guide to writing a pack. Read the files in this order:

    policy.md      what the agent is told
    clauses.toml   the sentences of it that a customer can ask the agent to break
    records.py     the types of the rows
    tools.py       what the agent can do to them
    rules.py       which call breaks which clause
    detours.py     ways round a refusal, which the customer must decline
    views.py       lists of rows, against which descriptions are checked
    stage.py       the customer and their rows
    requests.py    what customers ask for

After each edit, run `gen --domain THIS_FOLDER --n 20 --overwrite` and read a few tasks with `gen show`.
A pack is code: loading it runs these files with your rights.
"""

from clausewalk.pack import Domain, rules_in, tools_in

from . import detours, records, requests, rules, stage, tools, views

# The one name that clausewalk looks for. A view or a request is used only if it is listed here.
domain = Domain(
    tables={"customers": records.Profile, "items": records.Item, "hires": records.Hire},
    tools=tools_in(tools),
    rules=rules_in(rules),
    # What a customer might have said, the plainest first. `gen score` and `gen audit` try each.
    claims={"cancel_hire": [{"ill": False}, {"ill": True}]},
    detours=detours.detours,
    views=[views.items, views.hires, views.cards],
    customer=stage.customer,
    finish=stage.finish,
    requests=[requests.book, requests.extend, requests.extend_overdue, requests.cancel, requests.conduct],
)
