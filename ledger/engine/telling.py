"""How a game puts its events into words, and what they amount to for readers that sum them up."""

from collections.abc import Callable
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from ledger.model import names, words
from ledger.model.calendar import UNDATED, Calendar
from ledger.model.events.base import Event
from ledger.model.events.conditions import DurationRolled, SaveRolled
from ledger.model.facts import REFEREE, Roll
from ledger.model.gametime import Seconds

if TYPE_CHECKING:
    from ledger.engine.game import Game

# `detail` is for a medical record, and `count` only for data: of those, a story tells only that a condition ended.
Tone: TypeAlias = Literal["death", "harm", "care", "plain", "detail", "count"]
# Who is told of an event in full: the referee alone, the players if it is about one of the party, or anyone.
Audience: TypeAlias = Literal["referee", "party", "anyone"]
MARKS_TIME = "Time"  # the `process` of an event that only shows that time is passing


class Voice(NamedTuple):
    """What a sentence needs besides its event: the game's words, and the campaign's way of writing moments."""

    game: "Game"
    calendar: Calendar = UNDATED

    def moment(self, at: Seconds) -> str:
        return self.calendar.format(at)

    def cause(self, name: str) -> str:
        return self.game.cause(name).words or names.plain(name)

    def dying(self, cause: str) -> str:
        """Say how someone dies: `of blood loss`."""
        return f"{'by' if cause == REFEREE else 'of'} {self.cause(cause)}"

    def sentence(self, event: Event) -> str:
        """Tell an event with its arithmetic."""
        return self.game.tellings[type(event)].full(event, self)

    def roll_name(self, event: Event, roll: Roll) -> str:
        if isinstance(event, DurationRolled):
            return words.opening(event.what)
        if isinstance(event, SaveRolled):
            return f"The save against {event.against}"
        return self.game.rule_of(roll.rule).roll


Teller: TypeAlias = Callable[[Any, Voice], str]


class Telling(NamedTuple):
    """The ways to tell one kind of event; see `Game.tells`."""

    full: Teller
    tone: Tone
    audience: Audience
    brief: Callable[[Any, Voice], str | None] | None
    of_an_npc: Teller | None


class Weight(IntEnum):
    """What has the first claim on the room in the summary of a long span."""

    END = auto()
    DEATH = auto()
    COURSE = auto()
    DANGER = auto()
    SEVERITY = auto()
    CONDITION = auto()


class Reading(NamedTuple):
    """Where an event leaves some measure of harm, which is `about` a location or has a name of its own.

    With a `before`, summaries say "left arm 29 to 0"; without, they say the `text`.
    """

    about: str
    after: int | None = None
    before: int | None = None
    state: str | None = None
    text: str = ""


class Gist(NamedTuple):
    """What an event amounts to. Most events have nothing to say here."""

    weight: Weight | None = None
    reading: Reading | None = None
    harms: bool = False  # a blow or a hazard deals damage in it
    attack: bool = False  # a blow, which the event's `doer` dealt
    heavy: bool = False  # worth retelling in a recap
    onset: str | None = None  # what to call it, where a death goes back to it
    process: str | None = None  # what is slowly at work in it, as the subject of a sentence
    follows: bool = False  # it is part of that process only when it comes after another that is
    level: tuple[str, str] | None = None  # how the summary of that process would begin, and end, with it
    concerns: tuple[str, ...] | None = None  # the only causes of death that it bears on; the first, always
