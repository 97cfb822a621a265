"""Everyone who has ever been in the story, the retired too."""

from msgspec import Struct

from ledger import Death, Reader
from ledger.values.gametime import Seconds


class Member(Struct, frozen=True):
    name: str
    npc: bool
    death: Death | None
    retired_at: Seconds | None


def cast(reader: Reader, *, for_players: bool = False) -> list[Member]:
    """In the order they were added."""
    with reader.reading():
        found = {each.order: each for name in reader.names() if (each := reader.ever_named(name))}
    known = (found[order] for order in sorted(found) if not (for_players and found[order].sheet.hidden))
    return [Member(each.name, each.sheet.npc, each.death, each.retired_at) for each in known]
