"""The list of all characters who have ever been in the story, including the retired."""

from msgspec import Struct

from ledger import Death, Reader
from ledger.model.gametime import Seconds
from projections.narration import Narrator


class Member(Struct, frozen=True):
    name: str
    npc: bool
    death: Death | None
    retired_at: Seconds | None
    deaths: int = 0  # with those that a miracle undid


def cast(reader: Reader, *, for_players: bool = False) -> list[Member]:
    """Return every character that the audience knows of, in the order they were added."""
    with reader.reading():
        found = {each.order: each for name in reader.names() if (each := reader.ever_named(name))}
        narrator = Narrator(reader, for_players=for_players)
        known = (narrator.character(found[order]) for order in sorted(found) if narrator.knows_of(found[order].name))
        return [Member(each.name, each.sheet.npc, each.death, each.retired_at, len(each.deaths)) for each in known]
