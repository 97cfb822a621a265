"""The machine-readable fields that classic's status adds to the gauges and marks that every game has."""

from collections.abc import Mapping

from ledger.games.classic.events import TourniquetFellOverdue
from ledger.games.classic.values import Bleeding, Severity, Shock, Tourniquet
from ledger.model.description import Description, Part


class SeenLocation(Part, frozen=True, kw_only=True):
    """What anyone can see of a location."""

    severity: Severity
    bleeding: Bleeding
    tourniquet: Tourniquet


class LocationStatus(SeenLocation, frozen=True, kw_only=True):
    """`peril` fills a bar: 1 is fatal damage or, with no base hits, full ST. `signs` is to be read aloud."""

    damage: int
    base_hits: int | None
    peril: float
    signs: list[str]


class NpcKeys(Description, frozen=True, kw_only=True):
    """An NPC, as players see it."""

    locations: Mapping[str, SeenLocation]


class OwnKeys(Description, frozen=True, kw_only=True):
    """A character with all their numbers. `penalties` explains each that is below the sheet's."""

    shortcuts = ("hit", "treat", "heal", "afflict", "hazard blast", "hazard burn", "kill", "reveal", "retire")
    warns_of = (TourniquetFellOverdue,)

    full_st: int | None
    st: int | None
    dx: int | None
    ma: int | None
    fatigue: int
    shock: Shock | None
    stabilized: bool
    medic_skill: int | None
    supplies: int | None
    blood_lost: float
    blood_liters: float | None
    broken_ribs: int
    body_damage: int
    stages: dict[str, int]
    penalties: list[str]
    signs: list[str]
    locations: Mapping[str, LocationStatus]
