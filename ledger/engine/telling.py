"""The types with which a game turns events into sentences, and classifies them for summaries."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct, structs

from ledger.engine.clauses import Clause, Heard
from ledger.engine.generics import Decorator, registering
from ledger.engine.rulebook import Rulebook
from ledger.model import names, words
from ledger.model.calendar import Calendar
from ledger.model.events.base import Addressed, Audience, Event, Tone
from ledger.model.events.conditions import DurationRolled, SaveRolled
from ledger.model.facts import REFEREE, Roll
from ledger.model.gametime import Seconds

_Event = TypeVar("_Event", bound=Event)
MARKS_TIME = "Time"  # the `process` of an event that only shows that time is passing


class Voice(NamedTuple):
    """The context for writing sentences: the game's wording and the campaign's calendar."""

    rulebook: Rulebook
    words: "Sentences"
    calendar: Calendar

    def moment(self, at: Seconds) -> str:
        return self.calendar.format(at)

    def cause(self, name: str) -> str:
        return self.rulebook.cause(name).words or names.plain(name)

    def dying(self, cause: str) -> str:
        """Return the phrase that follows "dies", such as `of blood loss`."""
        return f"{'by' if cause == REFEREE else 'of'} {self.cause(cause)}"

    def sentence(self, event: Event) -> str:
        """Return an event's full sentence, with its arithmetic."""
        return self.words.tellings[type(event)].full(event, self)

    def roll_name(self, event: Event, roll: Roll) -> str:
        if isinstance(event, Addressed):
            return event.roll_name(roll)
        if isinstance(event, DurationRolled):
            return words.opening(event.what)
        if isinstance(event, SaveRolled):
            return f"The save against {event.against}"
        return self.rulebook.rule_of(roll.rule).roll


Teller: TypeAlias = Callable[[Any, Voice], str]
Brief: TypeAlias = Callable[[Any, Voice], str | None]


class Telling(NamedTuple):
    """The functions that write one kind of event's sentences, with its tone and audience; see `Sentences.tells`."""

    full: Teller
    tone: Tone
    audience: Audience
    brief: Brief | None
    of_an_npc: Teller | None


class Weight(IntEnum):
    """An event's priority for the limited space in the summary of a long span, the most important first."""

    END = auto()
    DEATH = auto()
    NOTICE = auto()  # such as who has missed a rest
    COURSE = auto()
    DANGER = auto()
    SEVERITY = auto()
    CONDITION = auto()
    ROLL = auto()  # of these the latest are kept, since they decided the outcome


class Reading(Struct, frozen=True, gc=False):
    """The value of a measure of harm after an event. `about` is a location, or the measure's own name.

    With a `before`, summaries say "left arm 29 to 0"; without, they say the `text`.
    """

    about: str
    after: int | None = None
    before: int | None = None
    state: str | None = None
    text: str = ""


class Gist(Struct, frozen=True, gc=False):
    """What summaries need to know about an event. Most events keep the defaults."""

    weight: Weight | None = None
    reading: Reading | None = None
    harms: bool = False  # a blow or a hazard deals damage in it
    attack: bool = False  # a blow, which the event's `doer` dealt
    acts: bool = False  # an action other than a blow, so that all that it led to belongs in an autopsy
    alters: bool = False  # it changes a pool or a state, so that its entry has a part in any death that follows
    refits: bool = False  # it gives a character a new sheet, which can move their pools
    spends: bool = False  # it uses something up, such as a hit die
    heavy: bool = False  # a blow that is worth retelling in a recap
    lasting: bool = False  # the start of harm that time alone will not soon end
    dealt: int = 0  # the points of damage that it does
    healed: int = 0  # and those that it takes away
    aim: int = 0  # 1 if whoever made its `roll` hoped for a high one, and -1 for a low one
    onset: str | None = None  # its name, when a death is traced back to it
    process: str | None = None  # the slow process that it is part of, worded as the subject of a sentence
    timed: str | None = None  # like `process`, but only if a timer caused it, and only in a very long stretch
    follows: bool = False  # it counts toward that process only after another event that does
    level: tuple[str, str] | None = None  # the wording if the process's summary starts with it, and if it ends with it
    # The only causes of death that it can bear on. An autopsy for the first always shows it; for the others, it may.
    concerns: tuple[str, ...] | None = None
    bookkeeping: bool = False  # only the rules read it, so that no export but the log itself has it

    @property
    def is_a_blow(self) -> bool:
        """Whether it is a blow, a hazard or the start of an affliction."""
        return self.harms or self.onset is not None


@dataclass
class Sentences:
    save_stat: str = ""  # the name of the stat that a save is rolled under, if the game has one
    endings: dict[str, str] = field(default_factory=dict)  # how to say that the game's own care ended a condition
    states: dict[tuple[str, bool], str] = field(default_factory=dict)  # how to say that a state began, or has ended
    tellings: dict[type[Event], Telling] = field(default_factory=dict)
    gists: dict[type[Event], Callable[[Any, Voice], Gist]] = field(default_factory=dict)
    clauses: dict[type[Event], Callable[[Any, Voice, Heard], Iterable[Clause]]] = field(default_factory=dict)

    def tells(
        self,
        kind: type[_Event],
        tone: Tone = "plain",
        audience: Audience = "referee",
        *,
        brief: Callable[[_Event, Voice], str | None] | None = None,
        of_an_npc: Callable[[_Event, Voice], str] | None = None,
    ) -> Decorator[Callable[[_Event, Voice], str]]:
        """Register the function that writes an event's full sentence, with its arithmetic.

        `brief` writes the short version to read aloud. Of an event for the `party`, `of_an_npc` writes what players are
        told if it is about an NPC.
        """
        return registering(lambda full: self.tellings.update({kind: Telling(full, tone, audience, brief, of_an_npc)}))

    def says(self, kind: type[Event], sentence: str, audience: Audience = "referee", tone: Tone = "plain") -> None:
        """Register a sentence that needs only the event's fields, as in `{who} comes round.`"""
        self.tells(kind, tone, audience)(lambda event, voice: sentence.format_map(structs.asdict(event)))

    def folds(self, *kinds: type[_Event]) -> Decorator[Callable[[_Event, Voice, Heard], Iterable[Clause]]]:
        """Register what these events add to the sentence of their action. Any other adds its own short sentence."""
        return registering(lambda clauses: self.clauses.update(dict.fromkeys(kinds, clauses)))

    def sums_up(self, *kinds: type[_Event]) -> Decorator[Callable[[_Event, Voice], Gist]]:
        """Register the function that returns the `Gist` of these events."""
        return registering(lambda gist: self.gists.update(dict.fromkeys(kinds, gist)))

    def telling(self, event: Event) -> Telling:
        """Return the ways to tell an event. One that is `Addressed` has its own tone and audience."""
        usual = self.tellings[type(event)]
        if isinstance(event, Addressed):
            return Telling(usual.full, event.tone, event.audience, usual.brief, usual.of_an_npc)
        return usual

    def tone(self, event: Event) -> Tone:
        return event.tone if isinstance(event, Addressed) else self.tellings[type(event)].tone
