"""Sentences with their place in the story, for one audience."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct

from ledger import Character, HouseRules, Passage, Reader, events, rulebook, spell
from ledger.commands import Command
from ledger.values.gametime import Seconds
from projections.narration.for_players import players_sentence
from projections.narration.secrets import Secrets
from projections.narration.sentences import brief, dated

_Event = TypeVar("_Event", bound=events.Event)

# `detail` is for a medical record, and `count` only for data: of those, a story tells only that a condition ended.
Tone: TypeAlias = Literal["death", "harm", "care", "plain", "detail", "count"]

_TONES: list[tuple[Tone, tuple[type[events.Event], ...]]] = [
    ("death", (events.Died,)),
    ("count", (events.RestBegan, events.RestPaused, events.StrainCounted)),
    ("detail", (events.Rested, events.RestBroken, events.Destabilized, events.SuppliesUsed)),
    (
        "harm",
        (events.Hit, events.Damaged, events.BodyDamaged, events.Strained, events.BleedingStarted, events.Infected),
    ),
    ("harm", (events.ShockDeepened, events.FellUnconscious, events.TourniquetFellOverdue, events.ClockStopped)),
    ("care", (events.Mended, events.BodyHealed, events.BleedingStopped, events.TourniquetMoved, events.BloodRestored)),
    ("care", (events.InfectionEnded, events.Stabilized, events.Woke, events.MiracleWorked, events.MadeWhole)),
]


class Line(Struct, frozen=True):
    """One event, told. `at` is game time in seconds and `time` the same in words; `recorded` is real time.

    `text` is for reading aloud, and `full` has the arithmetic too.
    """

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
    full: str = ""

    @property
    def in_story(self) -> bool:
        return self.tone not in ("detail", "count") or self.event == "condition-ended"


class Narrator:
    """Tells events to the referee, or with `for_players` just what players may know. `in_full` is for a record."""

    def __init__(self, reader: Reader, *, for_players: bool = False, in_full: bool = False) -> None:
        self.in_full = in_full
        self.for_players = for_players
        self.calendar = reader.calendar()
        self._time = lru_cache(maxsize=64)(self.calendar.format)
        self._secrets = Secrets(reader)
        self.is_npc = self._secrets.is_npc
        self.gives_away = self._secrets.gives_away

    def knows_of(self, name: str | None) -> bool:
        return not (self.for_players and name and self._secrets.is_hidden(name))

    def seen(self, event: _Event) -> _Event:
        """Return the event with nothing in it that the audience must not know."""
        return self._secrets.event(event) if self.for_players else event

    def character(self, character: Character) -> Character:
        return self._secrets.character(character) if self.for_players else character

    def text(self, text: str) -> str:
        return self._secrets.text(text) if self.for_players else text

    def house_rules(self, rules: HouseRules) -> HouseRules:
        return self._secrets.house_rules(rules) if self.for_players else rules

    def may_read(self, house_rule: str) -> bool:
        return not self.for_players or self._secrets.may_read(house_rule)

    def shows_dice(self, event: events.Event) -> bool:
        """The range of a roll would give away an NPC medic's skill, or an affliction's definition."""
        by_an_npc = isinstance(event, events.Treated) and self.for_players and self.is_npc(event.medic)
        secret = event.rule == rulebook.AFFLICTIONS or isinstance(event, events.DurationRolled)
        return not (by_an_npc or (self.for_players and secret))

    def spell(self, command: Command) -> str:
        return spell(command, self.calendar)

    def line(self, event: events.Event, entry: int, recorded: str) -> Line | None:
        if not self.knows_of(who := subject(event)):
            return None
        event = self.seen(event)
        who = who and subject(event)
        full = players_sentence(event, self.is_npc, self.calendar) if self.for_players else dated(event, self.calendar)
        if full is None:
            return None
        # What players are told of an NPC is brief already, and has no numbers.
        text = full if self.for_players and who is not None and self.is_npc(who) else brief(event) or full
        full = full if self.shows_dice(event) else text
        text = full if self.in_full else text
        tag, time = str(event.__struct_config__.tag), self._time(event.at)
        return Line(entry, event.at, time, recorded, event.rule, tag, who, place(event), _tone(event), text, full)

    def lines(self, passage: Passage, about: Collection[str] = ()) -> Iterator[Line]:
        """`about` has the names of one character, to whom the lines are to be kept."""
        for event in passage.step.events:
            wanted = not about or subject(event) in about
            if wanted and (line := self.line(event, passage.step.entry, passage.recorded)):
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
