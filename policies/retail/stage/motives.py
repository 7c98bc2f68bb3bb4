"""Why a customer has been shopping, which gives them their products and a reason for each request.

A reason fits any product, and says nothing that the rows could contradict.
"""

from dataclasses import dataclass

UNWANTED, UNSUITED, ELSEWHERE, MONEY, MOVING = "unwanted", "unsuited", "elsewhere", "money", "moving"


@dataclass(frozen=True, slots=True)
class Motive:
    """`reasons` are sentences, by the kind of request that they explain. `pleas` complete "Plead that …".

    `relatives` have no gender, since their names are drawn without one.
    """

    story: str
    products: str
    relatives: tuple[str, ...]
    reasons: dict[str, tuple[str, ...]]
    pleas: tuple[str, ...]


MOTIVES = {
    "new home": Motive(
        "You ordered for a new apartment before you could measure it.",
        "Floor Lamp, Ceiling Fan, Nightstand, Bar Stool, Armchair, Mirror, Rug, Duvet, Shower Curtain, "
        "Humidifier, Toaster, Blender, Watering Can, Cordless Drill, Projector",
        ("partner", "roommate", "cousin"),
        {
            UNWANTED: ("There is less room than you thought.", "The last tenant left a lot behind."),
            UNSUITED: ("One choice won't suit the rooms.", "You chose from the floor plan alone."),
            ELSEWHERE: ("The building can't take parcels yet.", "The painters want the place empty."),
            MONEY: ("The deposit has stretched your budget.", "You are sorting out who pays for what."),
            MOVING: ("Your mail should follow you.",),
        },
        ("the move has eaten your savings", "you are living out of boxes"),
    ),
    "road trip": Motive(
        "You bought gear for a long road trip, and the route has changed.",
        "Rain Jacket, Wetsuit, Duffel Bag, Tent, Hammock, Cooler, Kayak Paddle, Thermos, Portable Radio, "
        "Telescope, Frying Pan, Cardigan, Sleeping Bag, Lantern, Suitcase",
        ("sibling", "friend", "cousin"),
        {
            UNWANTED: ("A neighbor is lending you some gear.", "Not everything will fit in the van."),
            UNSUITED: ("The new route calls for other gear.", "You chose with the old route in mind."),
            ELSEWHERE: ("You now leave earlier than planned.", "You will collect things along the way."),
            MONEY: ("You want your cards in order before you go.", "Fuel will cost more than you planned."),
            MOVING: ("You are giving up your lease while you travel.",),
        },
        ("you have saved two years for this trip", "you will soon be out of reach for weeks"),
    ),
    "kitchen": Motive(
        "You ordered ahead for a kitchen remodel, and the plans have changed.",
        "Apron, Toaster, Blender, Rice Cooker, Frying Pan, Teapot, Cutting Board, Thermos, Stand Mixer, "
        "Bar Stool, Ceiling Fan, Portable Radio, Coffee Grinder, Knife Block, Rug",
        ("partner", "sibling"),
        {
            UNWANTED: ("The new plan has far less storage.", "You are keeping more of your old things."),
            UNSUITED: ("One choice won't go with the new design.", "You chose for the old layout."),
            ELSEWHERE: ("The house is a building site.", "The builders keep mislaying parcels."),
            MONEY: ("The remodel is over budget.", "You are tidying up the remodel's bills."),
            MOVING: ("You are moving out until the work is done.",),
        },
        ("the remodel has been one disaster after another", "you have had no kitchen for weeks"),
    ),
    "college": Motive(
        "You shopped for your daughter's college room without asking her.",
        "Duvet, Monitor, Webcam, Floor Lamp, Rug, Rice Cooker, Suitcase, Bathrobe, Scooter, Mirror, "
        "Nightstand, Fountain Pen, Rain Jacket, Tennis Racket, Humidifier",
        ("partner", "sibling"),
        {
            UNWANTED: ("Her roommate is bringing a lot.", "She says that you have bought too much."),
            UNSUITED: ("She has her own taste.", "She had something else in mind."),
            ELSEWHERE: ("Her things should wait nearer the campus.", "Your car will be full already."),
            MONEY: ("Tuition is due this month.", "You are tracking her costs separately."),
            MOVING: ("With her leaving, you are moving somewhere smaller.",),
        },
        ("you want her to start well", "you are paying for all this on one income"),
    ),
    "presents": Motive(
        "You ordered presents for a family reunion, and the guest list has changed.",
        "Chess Set, Ukulele, Turntable, Fountain Pen, Telescope, Teapot, Cardigan, Bathrobe, Ski Helmet, "
        "Tennis Racket, Scooter, Bird Feeder, Projector, Coffee Grinder, Hammock",
        ("cousin", "sibling"),
        {
            UNWANTED: ("Some relatives are no longer coming.", "Someone else had the same idea."),
            UNSUITED: ("You guessed someone's taste wrong.", "You have had a hint about one present."),
            ELSEWHERE: ("The reunion has a new host.", "You can't carry everything on the plane."),
            MONEY: ("The fares cost more than you expected.", "The presents have added up fast."),
            MOVING: ("You will stay on near the family for good.",),
        },
        ("the family hasn't met in ten years", "you can't bear to let anyone down"),
    ),
    "cabin": Motive(
        "You are fitting out a rental cabin, and a local host has reviewed your shopping.",
        "Duvet, Nightstand, Hammock, Projector, Turntable, Cordless Drill, Chess Set, Shower Curtain, "
        "Toaster, Armchair, Mirror, Teapot, Bathrobe, Lantern, Kayak Paddle",
        ("business partner", "sibling", "friend"),
        {
            UNWANTED: ("You were told to cut the clutter.", "Guests need less than you thought."),
            UNSUITED: ("You were told what guests prefer.", "One choice looks wrong for the listing."),
            ELSEWHERE: ("Someone else will take things up for you.", "Nobody will be in to sign."),
            MONEY: ("Your accountant wants the costs rearranged.", "The cabin has earned nothing yet."),
            MOVING: ("You are moving to be nearer the lake.",),
        },
        ("your first guests are already booked", "one bad review could sink you"),
    ),
}
