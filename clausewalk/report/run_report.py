"""The report on a run."""

from collections import Counter

from clausewalk.generator.publish import run_facts
from clausewalk.generator.store import Store
from clausewalk.quality.metrics import Summary
from clausewalk.report.listing import Listing
from clausewalk.report.task_set import write_report

_STATUSES = {
    "confirmed": "Confirmed in review",
    "rejected": "Rejected in review, and left out",
    "set-aside": "Set aside after a policy edit",
}


def listing_for(store: Store) -> Listing:
    confirmed = {task: status for task, status in store.statuses().items() if status == "confirmed"}
    return Listing(store.clauses, store.manifest.k, confirmed)


def write_run_report(store: Store, listing: Listing, summary: Summary) -> None:
    """Call it once the listing has seen every task."""
    examples: dict[str, str] = {}
    for rejection in store.rejections():
        examples.setdefault(rejection.findings[0].check, rejection.findings[0].detail)
    write_report(
        store.path / "report.html",
        listing,
        title=store.manifest.settings.domain,
        about=_about(store),
        now=store.manifest.pack.now,
        summary=summary,
        policy=store.policy,
        graph=store.graph,
        rejections=examples,
        pack_folder=run_facts(store).toolset.folder,
    )


def _about(store: Store) -> str:
    settings, statuses = store.manifest.settings, Counter(store.statuses().values())
    author = settings.model or "the rules author"
    sentences = [f"Written by {author} with seed {settings.seed}, at {settings.difficulty} difficulty."]
    if any(step.kind == "vary" for step in store.manifest.steps):
        sentences.append("A variation of another run.")
    if settings.judges:
        sentences.append(f"Judged by {', '.join(settings.judges)}.")
    sentences += [f"{words}: {statuses[name]}." for name, words in _STATUSES.items() if statuses[name]]
    return " ".join(sentences)
