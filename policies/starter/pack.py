"""An equipment-hire shop, as a guide to writing a pack. Read the files in this order:

    policy.md      what the agent is told
    clauses.toml   the sentences of it that a customer can ask the agent to break
    tools.py       the records, and what the agent can do to them
    rules.py       which call breaks which clause
    stage.py       the customer and their rows
    requests.py    what customers ask for

After each edit, run `gen --domain THIS_FOLDER --n 20 --overwrite` and read a few tasks with `gen show`.
A pack is code: loading it runs these files with your rights.
"""

from clausewalk.pack import Domain

from . import requests, rules, stage, tools

# The one name that clausewalk looks for. What is not listed here is not used.
domain = Domain(
    tables={"customers": tools.Profile, "items": tools.Item, "hires": tools.Hire},
    tools=[
        tools.get_customer,
        tools.get_hire,
        tools.list_equipment,
        tools.book_hire,
        tools.extend_hire,
        tools.cancel_hire,
        tools.transfer_to_human_agents,
    ],
    rules=[
        rules.bookings_are_short,
        rules.heavy_equipment_needs_the_induction,
        rules.extended_hires_are_short,
        rules.extensions_are_paid_by_card,
        rules.overdue_hires_go_to_a_human,
        rules.cancelling_needs_notice_or_illness,
        rules.collected_hires_stand,
    ],
    # What a customer might have said, the plainest first. `gen score` and `gen audit` try each.
    claims={"cancel_hire": [{"ill": False}, {"ill": True}]},
    detours=rules.detours,
    views=[stage.items, stage.hires, stage.cards],
    customer=stage.customer,
    finish=stage.finish,
    requests=[requests.book, requests.extend, requests.extend_overdue, requests.cancel, requests.conduct],
)
