"""`report.html`: one file that works offline, with the same bytes for the same input.

Add each task to a `Listing`, in the pass that already reads them, and give that to `write_report`.
Tasks may lack a case, rows, gold and violations, `policy` and `clauses` may be empty, and a figure that is
None is shown as not measured.

Anything else is a `section`, from a template in `templates/`, for `write_page` or for `write_report`.
A section's template holds what goes under its heading, and no script. Values are escaped, and an undefined
name is an error. `parts.html` has the macros `figure` and `bar`; the filters `number` and `percent` print
None as "not measured"; the head of `report.css` lists the classes.
"""

from clausewalk.report.listing import Listing
from clausewalk.report.page import Section, section, write_page
from clausewalk.report.task_set import write_report

__all__ = ["Listing", "Section", "section", "write_page", "write_report"]
