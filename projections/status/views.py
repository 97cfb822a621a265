"""The shapes of a status. Each audience has its own, which holds what it may see and so cannot hold more."""

from collections.abc import Mapping

from msgspec import Struct

from ledger.state import Death
from ledger.values.facts import Activity, Bleeding, Doom, Kind, Severity, Sheet, Shock, Tourniquet
from ledger.values.gametime import Seconds
from projections.lookahead.advice import Advice
from projections.narration.words import plain


class SeenLocation(Struct, frozen=True):
    """What anyone can see of a location."""

    kind: Kind
    severity: Severity
    bleeding: Bleeding
    tourniquet: Tourniquet
    conditions: list[str]

    def marks(self) -> list[str]:
        """All but its damage, in a few words each."""
        bleeding = [] if self.bleeding == "none" else [f"{self.bleeding} bleeding"]
        tied = [] if self.tourniquet == "none" else ["tourniquet"]
        return [*bleeding, *tied, *map(plain, self.conditions)]


class LocationStatus(SeenLocation, frozen=True):
    """`peril` fills a bar: 1 is fatal damage or, with no base hits, full ST. `signs` is to be read aloud.

    `shade` is the severity whose colour it is drawn in, which follows the `peril` where there are no base hits.
    """

    damage: int
    base_hits: int | None
    peril: float
    shade: Severity
    signs: list[str]


class Seen(Struct, frozen=True):
    """What anyone can see of a character."""

    npc: bool
    alive: bool
    conscious: bool
    incapacitated: bool
    death: Death | None
    conditions: list[str]


class NpcStatus(Seen, frozen=True):
    """An NPC, as players see it."""

    locations: dict[str, SeenLocation]


class OwnStatus(Seen, frozen=True):
    """A character with all their numbers. `penalties` explains each that is below the sheet's."""

    sheet: Sheet
    full_st: int | None
    st: int | None
    dx: int | None
    ma: int | None
    fatigue: int
    shock: Shock | None
    stabilized: bool
    activity: Activity
    rested: Seconds
    medic_skill: int | None
    supplies: int | None
    blood_lost: float
    blood_liters: float | None
    broken_ribs: int
    body_damage: int
    stages: dict[str, int]
    penalties: list[str]
    signs: list[str]
    locations: dict[str, LocationStatus]


class CharacterStatus(OwnStatus, frozen=True):
    """A character as the referee sees them: also the death that is coming, and what would stop it."""

    doom: Doom | None
    advice: tuple[Advice, ...]


class Status(Struct, frozen=True):
    """`order` lists the characters by urgency; for players, as they were added. `entry` is the log's newest.

    `start` is the date and hour of the clock's zero, where the house rules give it one. `joined` lists the
    characters as they were added, an order that no blow changes. `steps` is the length of the whole story.
    """

    campaign: str
    entry: int
    session: int
    clock: Seconds
    time: str
    order: list[str]
    characters: dict[str, CharacterStatus]
    start: str | None = None
    joined: list[str] = []
    steps: int = 0


class PlayersStatus(Struct, frozen=True):
    """The status without doom, its order, or NPCs' numbers: each character is an `OwnStatus` or an `NpcStatus`."""

    campaign: str
    entry: int
    session: int
    clock: Seconds
    time: str
    order: list[str]
    characters: Mapping[str, Seen]
    start: str | None = None
    joined: list[str] = []
    steps: int = 0
