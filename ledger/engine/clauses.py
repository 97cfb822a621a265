"""What an event adds to the one sentence that tells its action."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

from ledger.model import names
from ledger.model.bodies import WHOLE_BODY
from ledger.model.events.base import Event
from ledger.model.words import opening

_GOES_ON = re.compile(r"[.;] ")
ALL_IS_SAID = "all"  # a deed that implies this, such as making someone whole, needs no numbers or states after it


class Role(IntEnum):
    """The part that a clause plays in `Orc hits Ann for 9, a critical: 3 of 38 left, dazed; Ann drops her torch`."""

    DEED = auto()  # `Orc hits Ann for 9`
    MANNER = auto()  # `a critical`, which follows the deed
    NUMBER = auto()  # `3 of 38 left`
    STATE = auto()  # `is dazed`
    NEWS = auto()  # `drops her torch`
    DEATH = auto()  # `dies`, after which no number or state is worth telling
    OTHER = auto()  # one with a subject of its own, as `the tourniquet comes off`
    APART = auto()  # a whole sentence, which is not folded into another


class Clause(NamedTuple):
    """A piece of a sentence. A number, a state, news and a death are said of the character, or of their `place`."""

    role: Role
    text: str
    place: str | None = None
    topic: str = ""  # of the clauses with one topic and place, only the last is told
    implies: tuple[str, ...] = ()  # it is left out if another clause implies anything that it is `implied_by`
    implied_by: tuple[str, ...] = ()
    alone: str = ""  # its words if it is the only deed, or if it is a number and there is no deed
    of_all: str = ""  # a deed's words without its target, for when it is the same for several
    unit: str = ""  # the words of a number that can be left out if the deed has said them
    signs: str = ""  # what a state looks like, for when there is nothing else to tell
    rank: int = 0  # deeds are listed, and numbers told, from the lowest


class Heard(NamedTuple):
    """What the audience may know of an event: its `sentence`, the character's `numbers`, and the `dice`."""

    sentence: str
    numbers: bool = True
    dice: bool = True


def place_of(event: Event) -> str | None:
    return None if (place := event.place) == WHOLE_BODY else place


def clause_of(sentence: str, event: Event, role: Role | None = None) -> Clause:
    """Make a clause of a whole sentence, by taking off its subject if that is the event's character or location."""
    text, who = sentence.removesuffix("."), event.subject
    if who is None or text == sentence or _GOES_ON.search(text.replace(who, "")):
        return Clause(Role.APART, sentence)
    place = place_of(event)
    for at in (place, None) if place else (None,):
        if text.startswith(subject := opening(names.part(who, at)) + " "):
            predicate = text[len(subject) :]
            return Clause(role or (Role.STATE if predicate.startswith("is ") else Role.NEWS), predicate, at)
    return Clause(Role.OTHER, text, place)


def deed_of(sentence: str, event: Event) -> Clause:
    return Clause(Role.DEED, sentence.removesuffix("."), place_of(event))
