"""Events for damage, healing and infection, and the functions that apply them to the state."""

from typing import Literal

from msgspec import UNSET, UnsetType

from ledger.games.classic.character import Location, Wound
from ledger.games.classic.game import World, classic
from ledger.games.classic.values import HitType, Infection, Kit, Severity
from ledger.games.common.evolve import tally_rolls
from ledger.model.events.base import CharacterEvent, LocationEvent
from ledger.model.facts import Count, DamagePart, Roll
from ledger.model.gametime import Seconds

_NO_WOUND = Wound(0, 0, True)


class DamageChanged(LocationEvent, frozen=True):
    """A location's damage went from `before` to `damage`, and its severity from `was` to `severity`."""

    before: int
    damage: int
    was: Severity
    severity: Severity


class Hit(DamageChanged, frozen=True, tag="hit"):
    """A blow landed: `dealt`, less `armor`. It made the wound named by `origin`. `points` is null without ST."""

    dealt: int
    armor: int
    points: int | None
    type: HitType
    weapon: str | None
    by: str | None
    roll: Roll | None
    location_roll: Roll | None = None
    parts: tuple[DamagePart, ...] | UnsetType = UNSET  # only if there are several; `type` is then the first one's


class Damaged(DamageChanged, frozen=True, tag="damaged"):
    """A hazard wounded a location."""

    source: str
    dealt: int
    armor: int
    points: int
    roll: Roll | None


class Strained(DamageChanged, frozen=True, tag="strained"):
    """Activity or being moved deepened the wound that is named by `origin`."""

    fatigue: int
    strain: Count


class SeverityReassessed(DamageChanged, frozen=True, tag="severity-reassessed"):
    """A changed sheet or house rule gave the same damage another severity."""


class Mended(DamageChanged, frozen=True):
    """Healing: `wounds` gives what is left of each wound that it reached, and `carried` the fraction kept."""

    wounds: dict[int, int]
    carried: float


class Treated(Mended, frozen=True, tag="treated"):
    """A medic's roll, halved for each of `halvings`, less `nature`, plus the fraction `brought` from before."""

    medic: str
    care: Literal["first-aid", "with-rest", "without-rest"]
    kit: Kit
    roll: Roll
    halvings: tuple[Literal["no-kit", "wound", "no-doctors-kit"], ...]
    nature: float
    brought: float


class HealedNaturally(Mended, frozen=True, tag="healed-naturally"):
    """A day of rest gave a location `amount`, on top of the fraction `brought` from before."""

    amount: float
    halved: bool
    brought: float


class Healed(Mended, frozen=True, tag="healed"):
    """The referee's word took damage away, as a spell or a potion `by` someone would."""

    by: str | None = None
    roll: Roll | None = None


class MadeWhole(CharacterEvent, frozen=True, tag="made-whole"):
    """The referee's word ended fatigue, strain and any night check to come. The events after it heal the rest."""

    by: str | None


class BodyDamaged(CharacterEvent, frozen=True, tag="body-damaged"):
    """A hazard did damage to the whole body, which now has `total` points of it."""

    source: str
    dealt: int
    points: int
    total: int
    roll: Roll | None


class BodyHealed(CharacterEvent, frozen=True, tag="body-healed"):
    """Whole-body damage healed. `wounds` gives what is left of each entry's share that it reached."""

    points: int
    total: int
    wounds: dict[int, int]
    by: str | None = None
    roll: Roll | None = None


class Infected(LocationEvent, frozen=True, tag="infected"):
    """A location became infected, or its infection began anew."""

    infection: Infection
    until: Seconds


class InfectionEnded(LocationEvent, frozen=True, tag="infection-ended"):
    """An infection ran its course, or was cured."""

    infection: Infection
    cured: bool


@classic.replay.applies(Hit, Damaged)
def _wounded(world: World, event: Hit | Damaged) -> None:
    character = world.playing[event.who]
    location = character.locations[event.location]
    location.damage, location.severity = event.damage, event.severity
    if taken := event.damage - event.before:
        old = location.wounds.get(event.origin, _NO_WOUND)  # an affliction's damage adds up in one wound
        location.wounds[event.origin] = Wound(taken + old.damage, taken + old.dealt, True)
    if isinstance(event, Hit) and (event.location_roll or event.parts):
        tally_rolls(world, event)
    else:  # the same, sooner
        character.tally(event.roll, event.at)


@classic.replay.applies(Strained)
def _strained(world: World, event: Strained) -> None:
    character = world.playing[event.who]
    location = character.locations[event.location]
    location.damage, location.severity = event.damage, event.severity
    wound = location.wounds[event.origin]
    location.wounds[event.origin] = Wound(wound.damage + event.damage - event.before, wound.dealt, wound.fresh)
    character.fatigue = event.fatigue
    character.strain[event.rule] = event.strain


@classic.replay.applies(SeverityReassessed)
def _reassessed(world: World, event: SeverityReassessed) -> None:
    world.playing[event.who].locations[event.location].severity = event.severity


@classic.replay.applies(Healed)
def _healed(world: World, event: Healed) -> None:
    _mend(world, event)
    world.playing[event.who].tally(event.roll, event.at)


@classic.replay.applies(MadeWhole)
def _made_whole(world: World, event: MadeWhole) -> None:
    character = world.playing[event.who]
    character.fatigue, character.strain, character.night = 0, {}, None


@classic.replay.applies(HealedNaturally)
def _healed_naturally(world: World, event: HealedNaturally) -> None:
    location = _mend(world, event)
    location.nature_gave, location.nature_at = event.amount, event.at


@classic.replay.applies(Treated)
def _treated(world: World, event: Treated) -> None:
    location = _mend(world, event)
    location.treated_at = event.at
    for entry, wound in location.wounds.items():
        if wound.fresh:
            location.wounds[entry] = Wound(wound.damage, wound.dealt, False)
    world.playing[event.who].tally(event.roll, event.at)


def _mend(world: World, event: Mended) -> Location:
    location = world.playing[event.who].locations[event.location]
    location.damage, location.severity, location.carried = event.damage, event.severity, event.carried
    for entry, left in event.wounds.items():
        if left:
            wound = location.wounds[entry]
            location.wounds[entry] = Wound(left, wound.dealt, wound.fresh)
        else:
            del location.wounds[entry]
    return location


@classic.replay.applies(BodyDamaged)
def _body_damaged(world: World, event: BodyDamaged) -> None:
    character = world.playing[event.who]
    if event.points:
        character.body_wounds[event.origin] = character.body_wounds.get(event.origin, 0) + event.points
    character.tally(event.roll, event.at)


@classic.replay.applies(BodyHealed)
def _body_healed(world: World, event: BodyHealed) -> None:
    character = world.playing[event.who]
    character.body_wounds = {entry: left for entry, left in (character.body_wounds | event.wounds).items() if left}
    character.tally(event.roll, event.at)


@classic.replay.applies(Infected)
def _infected(world: World, event: Infected) -> None:
    location = world.playing[event.who].locations[event.location]
    location.infection, location.infected_until, location.infection_origin = event.infection, event.until, event.origin


@classic.replay.applies(InfectionEnded)
def _infection_ended(world: World, event: InfectionEnded) -> None:
    location = world.playing[event.who].locations[event.location]
    location.infection, location.infected_until = event.infection, event.at
