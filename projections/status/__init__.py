"""The status projection: the condition of each character."""

from projections.status.triage import as_npc, numbers, status
from projections.status.views import CharacterStatus, NpcStatus, OwnStatus, PlayersStatus, Seen, Status

__all__ = [
    "CharacterStatus",
    "NpcStatus",
    "OwnStatus",
    "PlayersStatus",
    "Seen",
    "Status",
    "as_npc",
    "numbers",
    "status",
]
