"""What a rule sees: a private copy of the world, which changes as the rule records events in it."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Generic, Protocol, TypeVar

from ledger.engine.dice import Cup
from ledger.engine.world import CharacterT, RulesT, World
from ledger.errors import Invalid, NotFound, Refused
from ledger.model import limits, names
from ledger.model.character import Character, Location
from ledger.model.commands import Command
from ledger.model.dice import Dice
from ledger.model.events import DurationRolled, Event
from ledger.model.facts import Kit, Roll
from ledger.model.gametime import Seconds, parse_duration, parse_rolled

_Location = TypeVar("_Location", bound=Location, covariant=True)


class _Bodied(Protocol[_Location]):
    @property
    def name(self) -> str: ...

    @property
    def locations(self) -> Mapping[str, _Location]: ...


class Scene(Generic[CharacterT, RulesT]):
    """One command being decided.

    `again`: it was accepted before, and the past has changed since. `resumed`: it is a later part of a cut span.
    """

    def __init__(
        self, world: World[CharacterT, RulesT], entry: int, cup: Cup, *, again: bool = False, resumed: bool = False
    ) -> None:
        self.world = world.branch()
        self.game = world.game
        self.entry = entry
        self.cup = cup
        self.again = again
        self.resumed = resumed
        self.began_at = world.clock
        self.last_acted: dict[object, Seconds] = {}  # for timers whose acts leave no mark in the state
        self.touched: dict[str, None] = {}
        self.events: list[Event] = []
        self.saves_succeed = False
        self.attending: list[CharacterT] = []  # the medics of a span, on whom others' timers depend
        self.attending_kit: Kit | None = None
        # A rule sets this where the log should keep the command as it turned out, such as a span that was cut short.
        self.stored_as: Command | None = None

    @property
    def now(self) -> Seconds:
        return self.world.clock

    @property
    def rules(self) -> RulesT:
        return self.world.rules

    def moment(self, at: Seconds) -> str:
        return self.rules.calendar.format(at)

    def record(self, event: Event) -> None:
        """Make it happen: the characters that the rule holds show the change from the next line on."""
        self.world.evolve(event)
        self.events.append(event)
        if len(self.events) > limits.COMMAND_EVENTS:
            raise Invalid(f"one command can make {limits.COMMAND_EVENTS:,} events at the most: use shorter spans")

    def draw_consequences(self, character: Character) -> None:
        for draw in self.game.consequences:
            draw(self, character)

    def rehearsal(self) -> "Scene[CharacterT, RulesT]":
        """A scene in which to try something first, with the same dice. Nothing in it reaches this one."""
        return Scene(self.world, self.entry, deepcopy(self.cup), again=self.again, resumed=self.resumed)

    def take(self, name: str) -> CharacterT:
        """A character in play, copied on first use so that the real world stays as it is."""
        if name not in self.touched:
            self.touched[name] = None
            self.world.playing[name] = self.world.playing[name].copy()
        return self.world.playing[name]

    def everyone(self) -> list[CharacterT]:
        return [self.take(name) for name in list(self.world.playing)]

    def anyone(self, name: str) -> CharacterT:
        """A character to read, whether living, dead or retired."""
        if found := self.world.named(name):
            return found
        raise NotFound(f"there is no character named {name}")

    def patient(self, name: str) -> CharacterT:
        """One to act on. The dead and the retired take no commands."""
        found = self.anyone(name)
        self.require_in_story(found)
        if death := found.death:
            raise Refused(f"{found.name} is dead ({death.cause}, {self.moment(death.at)}): use `undo` or `miracle`")
        return self.take(found.name)

    def require_in_story(self, character: Character) -> None:
        if character.retired_at is not None:
            raise Refused(f"{character.name} has retired, and takes only notes")

    def location(self, character: _Bodied[_Location], name: str) -> _Location:
        if name not in character.locations:
            raise names.unknown(name, character.locations, f"a location of {character.name}")
        return character.locations[name]

    def roll(
        self,
        character: Character | None,
        dice: Dice,
        rule: str,
        location: str | None = None,
        given: int | None = None,
        *,
        movable: bool = False,
        field: str | None = None,
    ) -> Roll:
        return self.cup.roll(self.world, character, dice, rule, location, given, movable=movable, field=field)

    def duration(self, character: Character | None, text: str, rule: str) -> tuple[Seconds, Roll | None]:
        """Return the seconds of a duration, with the roll if it was given as dice."""
        if rolled := parse_rolled(text, self.rules.turn):
            roll = self.roll(character, rolled[0], rule)
            return roll.value * rolled[1], roll
        return parse_duration(text, least=0, turn=self.rules.turn), None

    def timer_length(self, character: Character, text: str | None, rule: str, what: str) -> Seconds | None:
        """Return the seconds for one of a character's timers, and record any roll. `what` names the timer."""
        if text is None:
            return None
        seconds, roll = self.duration(character, text, rule)
        seconds = max(1, seconds)
        if roll:
            self.record(DurationRolled(self.now, rule, character.name, what, seconds, roll, origin=self.entry))
        return seconds


def part_of(character: Character, location: Location) -> str:
    """`Peter's left arm`, for a refusal."""
    return f"{character.name}'s {location.name.replace('-', ' ')}"
