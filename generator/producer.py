"""The two ways in which briefs become candidates: one by one offline, and many at once with a model."""

from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from clausewalk.generator.coordinator import Brief, Coordinator, Limits
from clausewalk.generator.manifest import Candidate
from clausewalk.policies.core.clause import ClauseId


@dataclass(frozen=True)
class Producer:
    """Makes one candidate at a time, in this thread. `exhausted` explains a stream of duplicates."""

    limits = Limits(window=1, give_up_after=25, recent=400)

    make: Callable[[Brief], Candidate]
    unreachable: Mapping[ClauseId, str]
    exhausted: str = "the domain has run out of distinct cases. Add requests or details to its pack."

    def candidates(self, coordinator: Coordinator) -> Generator[Candidate, None, None]:
        """In index order. The caller commits each before asking for the next."""
        while brief := coordinator.brief():
            yield self.make(brief)


@dataclass(frozen=True, kw_only=True)
class ModelProducer(Producer):
    """Keeps enough candidates under way to hide a model's latency. `halt` makes them end soon."""

    limits = Limits(window=32, give_up_after=6, recent=30)

    workers: int
    halt: Callable[[], None]

    def candidates(self, coordinator: Coordinator) -> Generator[Candidate, None, None]:
        pending: deque[Future[Candidate]] = deque()
        pool = ThreadPoolExecutor(self.workers)
        try:
            while True:
                while len(pending) < coordinator.worth_starting() and (brief := coordinator.brief()):
                    pending.append(pool.submit(self.make, brief))
                if not pending:
                    return
                yield pending.popleft().result()
        finally:
            # A step that succeeds lets the last few finish, so that a repeated run finds every reply cached.
            try:
                if coordinator.done() and coordinator.accepted:
                    wait(pending)
            finally:
                self.halt()
                pool.shutdown(cancel_futures=True)
