"""What a rule sees: a private copy of the world, to which each event is applied as soon as it is yielded."""

from collections.abc import Iterable

from ledger import limits, names
from ledger.dice import Cup, Dice, parse_dice
from ledger.errors import Invalid, NotFound, Refused
from ledger.events import Event
from ledger.evolve import evolve
from ledger.facts import Kit, Roll
from ledger.gametime import Seconds, format_moment
from ledger.house_rules import HouseRules
from ledger.state import Character, Location, World


class Scene:
    """One command being decided.

    `again`: it was accepted before, and the past has changed since. `resumed`: it is a later part of a cut span.
    """

    def __init__(self, world: World, entry: int, cup: Cup, *, again: bool = False, resumed: bool = False) -> None:
        self.world = world.branch()
        self.entry = entry
        self.cup = cup
        self.again = again
        self.resumed = resumed
        self.touched: dict[str, None] = {}
        self.events: list[Event] = []
        self.saves_succeed = False
        self.attending: tuple[Character, Kit | None] | None = None

    @property
    def now(self) -> Seconds:
        return self.world.clock

    @property
    def rules(self) -> HouseRules:
        return self.world.rules

    def record(self, events: Iterable[Event]) -> None:
        for event in events:
            evolve(self.world, event)
            self.events.append(event)
            if len(self.events) > limits.COMMAND_EVENTS:
                raise Invalid(f"one command can make {limits.COMMAND_EVENTS:,} events at the most: use shorter spans")

    def take(self, name: str) -> Character:
        """A character in play, copied on first use so that the real world stays as it is."""
        if name not in self.touched:
            self.touched[name] = None
            self.world.playing[name] = self.world.playing[name].copy()
        return self.world.playing[name]

    def everyone(self) -> list[Character]:
        return [self.take(name) for name in list(self.world.playing)]

    def anyone(self, name: str) -> Character:
        """A character to read, whether living, dead or retired."""
        if found := self.world.named(name):
            return found
        raise NotFound(f"there is no character named {name}")

    def patient(self, name: str) -> Character:
        """G7: the dead and the retired take no commands."""
        found = self.anyone(name)
        self.require_in_story(found)
        if death := found.death:
            raise Refused(f"{found.name} is dead ({death.cause}, {format_moment(death.at)}): `undo`, or `miracle`")
        return self.take(found.name)

    def require_in_story(self, character: Character) -> None:
        if character.retired_at is not None:
            raise Refused(f"{character.name} has retired, and takes only notes")

    def with_st(self, name: str) -> Character:
        patient = self.patient(name)
        if patient.sheet.st is None:
            raise Refused(f"this rule needs ST, and {patient.name}'s sheet has none: give it with `edit --st`")
        return patient

    def medic(self, name: str | None) -> Character:
        """G1: the one named, who must have the skill and be able to use it."""
        if name is None:
            raise Refused("name a medic with --medic")
        medic = self.patient(name)
        if medic.sheet.medic_skill is None:
            raise Refused(f"{medic.name} has no medic skill")
        if medic.incapacitated:
            raise Refused(f"{medic.name} is incapacitated, and cannot act as a medic")
        return medic

    def location(self, character: Character, name: str) -> Location:
        if name not in character.locations:
            raise names.unknown(name, character.locations, f"a location of {character.name}")
        return character.locations[name]

    def roll(
        self, character: Character, dice: Dice, rule: str, location: str | None = None, given: int | None = None
    ) -> Roll:
        return self.cup.roll(self.world, character, dice, rule, location, given)

    def damage(self, character: Character, damage: int | str, location: str | None) -> tuple[int, Roll | None]:
        """A command's DAMAGE as a number, with the roll if it was given as dice."""
        if isinstance(damage, int):
            return damage, None
        roll = self.roll(character, parse_dice(damage), "G6", location)
        return roll.value, roll


def part_of(character: Character, location: Location) -> str:
    """`Peter's left arm`, for a refusal."""
    return f"{character.name}'s {location.name.replace('-', ' ')}"
