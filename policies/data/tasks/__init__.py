"""What writes tasks from a data pack. Each part builds on those above it.

- Believable rows: `rows`, `invent`, `mend`.
- The search for each rule's boundary: `pairs`, `moves`, `walk`, `sweep`, `search`.
- Its results for `gen check`: `examples`.
- What a request can be about: `fragments`, `several`, `traps`, `cases`.
- The rows of one task: `said`, `stage`, `graft`, `repair`, `placing`, `clashes`.
- The customer's words: `wording`, `describe`, `speech`.
- The calls, and the ladders that the engine climbs: `answers`, `requests`.
"""

from dataclasses import replace

from clausewalk.policies.core.pack import Domain
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.requests import Requests


def with_tasks(domain: Domain, data: DataPack) -> Domain:
    """The domain with a customer, requests and detours. Nothing is searched until a request runs."""
    requests = Requests(data)
    return replace(domain, customer=requests.customer, requests=requests.all(), detours=requests.detours)
