"""What an export tells of each character, gathered in the one pass that it makes over the story."""

from collections.abc import Callable

from ledger import Character, Passage
from ledger.engine.telling import Gist
from ledger.model import events
from ledger.model.gametime import Seconds
from projections.exports.selection import Selection
from projections.narration import Line
from projections.playback import Playback
from projections.vitals import Trace

_UNEVENTFUL = events.CharacterAdded, events.Retired, events.RestCounted, events.Rested


class MedicalRecord:
    """One character's part in the selection. They are called `name` today, and have no `trace` if it is a secret."""

    __slots__ = ("crowd", "deaths", "eventful", "last_line", "name", "npc", "trace")

    def __init__(self, today: Character, trace: Trace | None) -> None:
        self.name, self.npc, self.trace = today.name, today.sheet.npc, trace
        self.deaths: list[tuple[int, Seconds]] = []  # each with its number, among all of theirs, and its second
        self.crowd = 0  # how many were in play when they last died
        self.eventful = False  # whether anything happened to them but joining, resting and leaving
        self.last_line: tuple[int, int] | None = None  # its second and its entry


class Records:
    """Drives a playback, and meanwhile traces each character's numbers and hands their sentences to `file`."""

    def __init__(self, selection: Selection, playback: Playback, file: Callable[[MedicalRecord, Line], object]) -> None:
        self._narrator, self._only, self._playback, self._file = selection.narrator, selection.names, playback, file
        selection.medical_records = self._filed
        self._crowd = 0
        self._today = selection.character_today
        self._by_any_name: dict[str, MedicalRecord | None] = {}
        self._in_order: dict[MedicalRecord, None] = {}  # of their first event that the audience knows of

    def follow(self, passage: Passage) -> None:
        narrator = self._narrator
        for event in passage.step.events:
            if (who := event.subject) is None:
                continue
            record = self._by_any_name[who] if who in self._by_any_name else self._opened(who, event, passage)
            if record is None or (narrator.for_players and not narrator.knows_of(who, event)):
                continue
            if not record.eventful:
                self._in_order[record] = None
                record.eventful = not isinstance(event, _UNEVENTFUL)
        if not passage.action or passage.action == passage.step.entry:
            self._crowd = len(self._playback.world.playing)
        self._playback.follow(passage, self._apply)

    def _filed(self, name: str, line: Line, session: int) -> None:
        if record := self._by_any_name.get(name):
            self._file(record, line)

    def kept(self) -> list[MedicalRecord]:
        """Return the records, with NPCs last. That of an NPC to whom nothing happened is empty, and is left out."""
        wanted = (it for it in self._in_order if it.eventful or self._only or not it.npc)
        return sorted(wanted, key=lambda it: it.npc)

    def _apply(self, event: events.Event, gist: Gist) -> None:
        world = self._playback.world
        if not (isinstance(event, events.CharacterEvent) and (record := self._by_any_name[event.who])):
            world.evolve(event)
            return
        if type(event) is events.Died and self._narrator.knows_of(event.who, event):
            record.deaths.append((len(world.playing[event.who].deaths) + 1, event.at))
            record.crowd = self._crowd
        if record.trace:
            record.trace.apply(world, event, gist)
        else:
            world.evolve(event)

    def _opened(self, name: str, event: events.Event, passage: Passage) -> MedicalRecord | None:
        if self._only and name not in self._only:
            self._by_any_name[name] = None
            return None
        today = self._today(name)
        if not isinstance(event, events.CharacterAdded):
            self._playback.include(name, passage)
        record = MedicalRecord(today, None if self._narrator.for_players and today.sheet.npc else Trace())
        self._by_any_name |= dict.fromkeys((name, *today.names), record)
        return record
