"""`report.html`: one file that works offline, with the same bytes for the same input.

A report on a task set, in the pass that already reads the tasks:

    listing = Listing(clauses, k)
    for task in tasks:
        listing.add(task, findings)  # or pass `listing.watch(tasks)` on to another reader
    write_report(path, listing, title=name, summary=summary, policy=policy, kind="Audit")

Tasks may lack a case, rows, gold and violations, `policy` and `clauses` may be empty, and a figure that is
None is shown as not measured.

Anything else is a `Section`, from a template in `templates/`:

    part = section("agents", "Agents", "agents.html", agents=agents)
    write_page(path, [part], title=name, kind="Scores")  # a page of its own
    write_report(..., sections=[part])  # or below a report's figures

A section's template holds what goes under its heading, and no script. Values are escaped, and an undefined
name is an error. `parts.html` has the macros `figure` and `bar`; the filters `number` and `percent` print
None as "not measured"; the head of `report.css` lists the classes.
"""

from clausewalk.report.listing import Listing
from clausewalk.report.page import Section, section, write_page
from clausewalk.report.task_set import write_report

__all__ = ["Listing", "Section", "section", "write_page", "write_report"]
