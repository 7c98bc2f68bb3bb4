"""What writes tasks from a data pack.

rows, invent            believable rows
pairs, moves, walk,
sweep, search, traps    the search for each rule's boundary
examples                its results, for `gen check`
cases, fragments        its results, as the facts of a request
stage, graft            the rows of one task
wording, describe,
speech                  the customer's words
answers, requests       the calls, and the ladders that the engine climbs
"""

from dataclasses import replace

from clausewalk.policies.core.pack import Domain
from clausewalk.policies.data.pack import DataPack
from clausewalk.policies.data.tasks.requests import Requests


def with_tasks(domain: Domain, data: DataPack) -> Domain:
    """The domain with a customer, requests and detours. Nothing is searched until a request runs."""
    requests = Requests(data)
    return replace(domain, customer=requests.customer, requests=requests.all(), detours=requests.detours)
