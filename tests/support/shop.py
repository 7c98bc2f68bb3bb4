"""The first release's starter pack, whose files never change, for tests that edit a pack."""

import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"
TERMS = """
from clausewalk.pack import term

LONGEST = term("longest", (7, 5, 9), says="at most {} days")
FEE = term("fee", (0, 15), says={0: "paid at booking", 15: "plus $15, paid at booking"}, in_tools=True)
"""


def copy_shop(folder):
    return Path(shutil.copytree(FORMAT_1 / "pack", folder))


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def add_terms(shop):
    """`longest` moves a rule's boundary, and `fee` changes what the booking tool charges."""
    (shop / "terms.py").write_text(TERMS, "utf-8")
    edit(shop / "rules.py", "else 7", "else LONGEST")
    edit(shop / "tools.py", '["day_rate"] * days', '["day_rate"] * days + FEE')
    edit(shop / "requests.py", 'item["day_rate"] * plan["days"]', 'item["day_rate"] * plan["days"] + FEE')
    for name in ("rules.py", "tools.py", "requests.py"):
        with (shop / name).open("a", encoding="utf-8") as file:
            file.write("\nfrom .terms import FEE, LONGEST\n")
    return shop
