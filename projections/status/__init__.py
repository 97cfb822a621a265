"""How everyone is."""

from projections.status.triage import as_npc, numbers, status
from projections.status.views import (
    CharacterStatus,
    LocationStatus,
    NpcStatus,
    OwnStatus,
    PlayersStatus,
    Seen,
    SeenLocation,
    Status,
)

__all__ = [
    "CharacterStatus",
    "LocationStatus",
    "NpcStatus",
    "OwnStatus",
    "PlayersStatus",
    "Seen",
    "SeenLocation",
    "Status",
    "as_npc",
    "numbers",
    "status",
]
