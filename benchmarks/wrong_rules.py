"""How many planted mistakes does `gen check --judge` find in a pack that has no examples?

    python -m benchmarks.wrong_rules --judge MODEL [--api-base URL]

Each of four copies of `library` gets five mistakes, one of each kind and each in another action. Those that
are found without a model are mended, as a user would, so that the judge reads the rest. A fifth copy has
none, and counts false alarms.
"""

import argparse
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import clausewalk
from clausewalk.policies.core.pack_code import BUILT_IN


class Mistake(NamedTuple):
    action: str
    clause: str | None
    old: str
    new: str


KINDS = "off by one", "dropped condition", "reversed condition", "wrong fee", "other words"
OVERDUE = ":today > :loan_id.due"
HALF = "iif(:today >= add_months(:loan_id.member.joined, 12), 2, 1)"
FITS = "and status = 'out') > :tier_id.max_books"
POSTAGE = ":member_id.tier.postage * (select count(*) from :book_ids)"
TRACE = ">= :trace_days"
NEVER_CAME = 'has not arrived.", "Mention that the parcel for {loan_id} never came.'
COPIES = [
    [
        Mistake("renew_loan", "renew.overdue", OVERDUE, ":today >= :loan_id.due"),
        Mistake("write_off_book", "lost.charge", f" / {HALF}", ""),
        Mistake("change_tier", "tier.fits", FITS, FITS.replace(">", "<")),
        Mistake("borrow_books", "borrow.postage", POSTAGE, ":member_id.tier.postage"),
        Mistake("pay_fee", None, '["pay {fee_id}", "settle {fee_id}"]', '"have {fee_id} waived"'),
    ],
    [
        Mistake("borrow_books", "borrow.limit", "> :member_id.tier.max", ">= :member_id.tier.max"),
        Mistake("change_tier", "tier.fits", FITS, ") > :tier_id.max_books"),
        Mistake("not_arrived", "parcel.trace", TRACE, "< :trace_days"),
        Mistake("write_off_book", "lost.charge", HALF, HALF.replace("2, 1", "4, 1")),
        Mistake("renew_loan", None, '["renew {loan_id}", "get a renewal of {loan_id}"]', '"end {loan_id}"'),
    ],
    [
        Mistake("not_arrived", "parcel.trace", TRACE, "> :trace_days"),
        Mistake("borrow_books", "borrow.rare", "exists (select 1 from :book_ids where rare) and ", ""),
        Mistake("renew_loan", "renew.overdue", OVERDUE, ":today <= :loan_id.due"),
        Mistake("write_off_book", "lost.charge", HALF, f"{HALF} + 5"),
        Mistake("change_tier", None, '"move to {tier_id}", "switch your membership to', '"hear more about'),
    ],
    [
        Mistake("change_tier", "tier.fits", FITS, FITS.replace(">", ">=")),
        Mistake("renew_loan", "borrow.fees", ":loan_id.member and status = 'unpaid'", ":loan_id.member"),
        Mistake("write_off_book", "lost.charge", HALF, HALF.replace(">=", "<")),
        Mistake("borrow_books", "borrow.postage", POSTAGE, "4 * (select count(*) from :book_ids)"),
        Mistake("not_arrived", None, NEVER_CAME, "is good."),
    ],
]  # fmt: skip


def errors_with(mistakes, **options):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(BUILT_IN / "library" / "policy.md", folder)
        text = (BUILT_IN / "library" / "pack.toml").read_text(encoding="utf-8")
        for each in mistakes:
            assert text.count(each.old) == 1, each
            text = text.replace(each.old, each.new)
        Path(folder, "pack.toml").write_text(text, encoding="utf-8")
        return clausewalk.check(folder, **options).errors


def shows(error, mistake):
    if error.check == "reader":
        return f"by the rules, {mistake.action} " in error.detail
    return mistake.clause is not None and error.clause == mistake.clause


def finders(mistakes, options):
    """What found each mistake."""
    found = {}
    while left := [each for each in mistakes if each not in found]:
        errors = errors_with(left, **options)
        shown = {each: error.check for each in left for error in errors if shows(error, each)}
        found |= shown
        if not shown or "reader" in shown.values():
            break
    return [found.get(each) for each in mistakes]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--judge", required=True)
    parser.add_argument("--api-base")
    given = parser.parse_args()
    options = {"judges": [given.judge], "api_base": given.api_base}
    with ThreadPoolExecutor(len(COPIES) + 1) as pool:
        false_alarms = pool.submit(errors_with, [], **options)
        results = list(pool.map(lambda mistakes: finders(mistakes, options), COPIES))
    for mistakes, checks in zip(COPIES, results, strict=True):
        for kind, mistake, check in zip(KINDS, mistakes, checks, strict=True):
            print(f"{kind:20}{mistake.action:16}{check or 'MISSED'}")
    found = [check for checks in results for check in checks]
    print(f"Found {sum(map(bool, found))} of {len(found)}. False alarms: {len(false_alarms.result())}.")


if __name__ == "__main__":
    main()
