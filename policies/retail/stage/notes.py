"""What the requests of one task share."""

from dataclasses import dataclass, field

from clausewalk.pack import Person, Row, Scene

from .catalogue import Kind
from .motives import Motive


@dataclass(slots=True)
class Shelf:
    """A product on sale. Each wish for it takes its own value of `option`, so none disturbs another.

    Each of the `siblings` differs from the item `bought` in one of the other options.
    """

    kind: Kind
    product: Row
    bought: Row
    option: str
    unwished: list[str]
    siblings: dict[str, Row] = field(default_factory=dict)


@dataclass(slots=True)
class Notes:
    """`cards` are the customer's two credit cards and PayPal account. `shelves` go by product name."""

    person: Person
    motive: Motive
    unsold: list[Kind]
    cards: list[str] = field(default_factory=list)
    shelves: dict[str, Shelf] = field(default_factory=dict)
    staples: list[Shelf] = field(default_factory=list)
    # Whether each city in use is kept for one group of orders.
    cities: dict[str, bool] = field(default_factory=dict)
    # The reasons given and the devices used, of those that would grate if repeated.
    used: set[str] = field(default_factory=set)


def notes(scene: Scene) -> Notes:
    shared: Notes = scene.notes["notes"]
    return shared


def once(scene: Scene, device: str, share: float = 1.0) -> bool:
    """Whether to use a device here that a conversation should not have twice."""
    if device in notes(scene).used or not scene.device(device, share=share):
        return False
    notes(scene).used.add(device)
    return True
