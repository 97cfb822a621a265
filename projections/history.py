"""A character's full medical record."""

from msgspec import Struct, field

from ledger import Reader
from ledger.games.common import order
from ledger.model import events, names
from projections.narration import EntryEvents, Line, Narrator
from projections.narration.sentences import fold


class History(Struct, frozen=True):
    """`lines` tell each event with its arithmetic, and `summary` each action in a sentence."""

    character: str
    location: str | None
    lines: list[Line]
    summary: list[Line] = field(default_factory=list)


def history(
    reader: Reader, name: str, location: str | None = None, *, position: int | None = None, for_players: bool = False
) -> History:
    """Return a character's wounds, treatments and state changes in game-time order, optionally for one location.

    The order of turns is nothing medical, so it is left out. With a `position`, the record ends there.
    """
    with reader.reading():
        character, narrator = (
            reader.character(name, for_players=for_players),
            Narrator(reader, for_players=for_players, in_full=True),
        )
        if location is not None:
            location = names.match_location(location, character.locations, character.name)

        def is_wanted(event: events.Event) -> bool:
            return event.subject in character.names and event.rule != order.RULE and location in (None, event.place)

        record = History(character.name, location, [], [])
        for passage in reader.story(naming=character.names[0], since=character.joined_at, until=position):
            own = EntryEvents.of(passage).keeping(is_wanted)
            lines = (narrator.line(event, own.entry, passage.recorded) for event in own.events)
            record.lines.extend(line for line in lines if line and line.tone != "count")
            record.summary.extend(it.line for it in fold(narrator, [own], passage.recorded))
    return record
