"""Why the customer is in touch. One motive gives the reason for each of a task's requests.

No reason here touches on health or weather, since those would be grounds for cancelling.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Motive:
    """`story` opens the scenario. Each reason completes "because …", and `replace` names a companion."""

    story: str
    book: tuple[str, ...]
    move: tuple[str, ...]
    cancel: tuple[str, ...]
    upgrade: tuple[str, ...]
    downgrade: tuple[str, ...]
    more_bags: tuple[str, ...]
    replace: tuple[str, ...]


MOTIVES = {
    "firm": Motive(
        story="You run a small firm, and your biggest client has just reshuffled its site visits.",
        book=("the client has added a site", "a new branch wants a visit"),
        move=("that visit has shifted by a day", "the site manager is away that day"),
        cancel=("the client has dropped that site", "that visit will now be a video call"),
        upgrade=("you will have to work on the plane", "you now present straight after landing"),
        downgrade=("the client has cut the travel budget",),
        more_bags=("the client now wants to see samples", "you must bring the demo equipment"),
        replace=("{} is needed on another job", "the client asked for someone senior to {}"),
    ),
    "band": Motive(
        story="You manage and play in a band, and the promoter has just redrawn its tour.",
        book=("a show has been added", "a festival has offered you a slot"),
        move=("that show has shifted by a day", "the venue has changed the date"),
        cancel=("that show is off", "the venue there has closed"),
        upgrade=("you now play on the night you land", "you must rest between two shows"),
        downgrade=("the promoter has cut your fee",),
        more_bags=("the new venue has no equipment", "you now have to carry the merchandise"),
        replace=("{} has another gig on the new dates", "{} has left the tour"),
    ),
    "wedding": Motive(
        story="Your sister has moved her wedding, which upsets the family visits planned around it.",
        book=("the rehearsal is now somewhere else", "the two families are to meet there first"),
        move=("the family dinner has shifted by a day", "your hosts have had to change their dates"),
        cancel=("the relatives there will now be away", "the party there has been called off"),
        upgrade=("you now land just before the dinner", "you want to arrive rested"),
        downgrade=("the new date is costing you a fortune",),
        more_bags=("you now have to carry the presents", "the decorations travel with you"),
        replace=("{} can't get the new dates off work", "{} now has exams that week"),
    ),
    "job": Motive(
        story="You have accepted a new job, and must fit your travel around its start.",
        book=("you are to meet your new team", "you have apartments to view"),
        move=("an induction day now clashes with it", "your notice period has changed"),
        cancel=("you won't have the leave for it", "the interview there is no longer needed"),
        upgrade=("you now start the morning after", "you have a lot to read on the way"),
        downgrade=("you will go a month without pay",),
        more_bags=("you are taking things to your new place", "you must return your old work equipment"),
        replace=("{} is staying to help with the move", "{} can't make your new schedule"),
    ),
    "team": Motive(
        story="You captain an amateur fencing team, whose league has just reissued its calendar.",
        book=("a qualifier has been added", "you have a place at a training camp"),
        move=("that match has shifted by a day", "the hall is taken that day"),
        cancel=("that match has been scrapped", "your opponents there have withdrawn"),
        upgrade=("you now compete on the day you land", "you need the legroom before a match"),
        downgrade=("a sponsor has pulled out",),
        more_bags=("teams must now bring their own gear", "you are carrying the spare kit"),
        replace=("{} is not on the new entry list", "{} can't make the new calendar"),
    ),
    "film": Motive(
        story="You are making a documentary, and its shooting schedule has just been rewritten.",
        book=("a new witness has agreed to talk", "an archive has finally let you in"),
        move=("that interview has shifted by a day", "the filming permit is for another date"),
        cancel=("that scene has been cut", "the person you were to film has backed out"),
        upgrade=("you will have to edit on the plane", "you now film on the day you land"),
        downgrade=("the film is over budget",),
        more_bags=("you now need the lighting kit", "you can't rent cameras there after all"),
        replace=("{} is booked on another shoot", "{} is needed in the cutting room"),
    ),
}
