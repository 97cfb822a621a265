"""Sentences with their place in the story, for one audience."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from ledger import Passage, Reader, events
from ledger.values.gametime import Seconds, format_moment
from projections.narration.for_players import players_sentence
from projections.narration.sentences import sentence

# `detail` is for a medical record, and `count` only for data: neither belongs in a story.
Tone: TypeAlias = Literal["death", "harm", "care", "plain", "detail", "count"]

_TONES: list[tuple[Tone, tuple[type[events.Event], ...]]] = [
    ("death", (events.Died,)),
    ("count", (events.RestBegan, events.RestPaused, events.StrainCounted)),
    ("detail", (events.Rested, events.RestBroken, events.Destabilized)),
    (
        "harm",
        (events.Hit, events.Damaged, events.BodyDamaged, events.Strained, events.BleedingStarted, events.Infected),
    ),
    ("harm", (events.ShockDeepened, events.FellUnconscious, events.TourniquetFellOverdue, events.ClockStopped)),
    ("care", (events.Mended, events.BodyHealed, events.BleedingStopped, events.TourniquetMoved, events.BloodRestored)),
    ("care", (events.InfectionEnded, events.Stabilized, events.Woke, events.MiracleWorked)),
]


class Line(Struct, frozen=True):
    """One event, told. `at` is game time in seconds and `time` the same in words; `recorded` is real time."""

    entry: int
    at: Seconds
    time: str
    recorded: str
    rule: str
    event: str
    who: str | None
    location: str | None
    tone: Tone
    text: str

    @property
    def in_story(self) -> bool:
        return self.tone not in ("detail", "count")


class Narrator:
    """Tells events to the referee, or with `for_players` just what players may know."""

    def __init__(self, reader: Reader, *, for_players: bool = False) -> None:
        self.for_players = for_players
        # By the sheet as it is now: marking someone an NPC late hides his earlier numbers too.
        self.is_npc = lru_cache(maxsize=4096)(lambda name: reader.character(name).sheet.npc)

    def line(self, event: events.Event, entry: int, recorded: str) -> Line | None:
        text = players_sentence(event, self.is_npc) if self.for_players else sentence(event)
        if text is None:
            return None
        tag, time = str(event.__struct_config__.tag), format_moment(event.at)
        return Line(entry, event.at, time, recorded, event.rule, tag, subject(event), place(event), _tone(event), text)

    def lines(self, passage: Passage, about: str | None = None) -> Iterator[Line]:
        for event in passage.step.events:
            if about in (None, subject(event)) and (line := self.line(event, passage.step.entry, passage.recorded)):
                yield line


def subject(event: events.Event) -> str | None:
    if isinstance(event, events.CharacterEvent):
        return event.who
    return event.about if isinstance(event, events.Noted) else None


def place(event: events.Event) -> str | None:
    match event:
        case events.LocationEvent() | events.Died():
            return event.location
        case events.ConditionBegan() | events.ConditionEnded():
            return event.condition.location
        case events.WoundLeftUnchecked():
            return event.wound.location
        case events.SaveRolled():
            return event.roll.location
    return None


def _tone(event: events.Event) -> Tone:
    if isinstance(event, events.ConditionEnded) and event.by == "time":
        return "detail"
    return _tone_of_kind(type(event))


@lru_cache
def _tone_of_kind(kind: type) -> Tone:
    return next((tone for tone, kinds in _TONES if issubclass(kind, kinds)), "plain")
