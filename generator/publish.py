"""The figures and the τ² export that a run folder derives from its logs."""

from collections import Counter
from collections.abc import Iterable
from typing import Protocol

from clausewalk.formats.exports.pack_copy import recorded_toolset
from clausewalk.formats.exports.tau2 import RunFacts, export_tau2
from clausewalk.generator.store import Store
from clausewalk.policies.core.clause import uncovered_text
from clausewalk.quality.metrics import Meter, Summary
from clausewalk.task.record import Task


class Publish(Protocol):
    """Rebuilds the exports and the report. The report is a higher layer, so callers pass this in."""

    def __call__(self, store: Store, coming: Iterable[Task] = ()) -> Summary:
        """`coming` is read after the stored tasks, and appends each of its own to the run."""


def run_facts(store: Store) -> RunFacts:
    manifest, pack = store.manifest, store.manifest.pack
    toolset = recorded_toolset(store.path, reference=pack.reference, digest=pack.digest, stock=pack.stock)
    terms = manifest.settings.terms
    return RunFacts(manifest.settings.domain, store.policy, pack.tables, manifest.canary, toolset, terms)


def measure(store: Store) -> Summary:
    meter = Meter(store.clauses, store.manifest.k)
    for task in store.tasks():
        meter.add(task)
    return _summary(store, meter)


def export_and_measure(store: Store, tasks: Iterable[Task]) -> Summary:
    """Rebuild the run's τ² files and find its figures, in one pass over its tasks."""
    meter = Meter(store.clauses, store.manifest.k)
    export_tau2(run_facts(store), meter.watch(tasks), store.path)
    return _summary(store, meter)


def _summary(store: Store, meter: Meter) -> Summary:
    summary = meter.summary()
    summary.rejected = dict(Counter(each.findings[0].check for each in store.rejections()).most_common())
    summary.given_up = {
        clause: why for clause, why in store.manifest.given_up.items() if clause in (summary.uncovered or ())
    }
    summary.terms = store.manifest.pack.terms
    summary.uncovered_text = uncovered_text(store.policy, store.clauses)
    settings = store.manifest.settings
    if settings.judges:
        own_work = f" ({settings.model} judges its own work)" if settings.model in settings.judges else ""
        summary.methods["judges"] = ", ".join(settings.judges) + own_work
        summary.count_usage(store.usage)
    return summary
