"""The context that rules run in: a private copy of the world, updated as they record events."""

from collections.abc import Mapping
from copy import deepcopy
from functools import partial
from typing import Any, Generic, Protocol, TypeVar, cast

from ledger.engine.dice import Cup
from ledger.engine.focus import EVERYTHING, Focus
from ledger.engine.game import Game
from ledger.engine.throws import Check, MustRoll
from ledger.engine.world import CharacterT, RulesT, World
from ledger.errors import Invalid, NotFound, Refused, blaming
from ledger.model import limits, names
from ledger.model.character import Character, Location
from ledger.model.commands import Command, Span
from ledger.model.commands.fields import name_of
from ledger.model.dice import Dice, Fall
from ledger.model.events import DurationRolled, Event
from ledger.model.facts import Roll
from ledger.model.gametime import Seconds, parse_duration, parse_rolled
from ledger.model.notation import parse_dice

_ASKING = ("hit", "next", "turn")  # the commands that wait for a hero's throws, by the house rule
_Location = TypeVar("_Location", bound=Location, covariant=True)


class _Bodied(Protocol[_Location]):
    @property
    def name(self) -> str: ...

    @property
    def locations(self) -> Mapping[str, _Location]: ...


class Scene(Generic[CharacterT, RulesT]):
    """The working state of one command while its rules run.

    `again` is true when an accepted command is replayed after a correction. `resumed` is true for a later part of a
    span that an insert has split. A forecast plays only what is in its `focus`.
    """

    def __init__(
        self,
        world: World[CharacterT, RulesT],
        entry: int,
        cup: Cup,
        *,
        again: bool = False,
        resumed: bool = False,
        focus: Focus = EVERYTHING,
    ) -> None:
        self.world = world.branch()
        self.game: Game[Scene[CharacterT, RulesT], World[CharacterT, RulesT], CharacterT] = world.game
        self.entry = entry
        self.cup = cup
        self.roll = partial(cup.roll, self.world)
        self.again = again
        self.resumed = resumed
        self.focus = focus
        self.began_at = world.clock
        self.last_fired: dict[object, Seconds] = {}  # when each `Countdown` last fired, which no event records
        # If it is set, these countdowns of these held states are due now, and no others are at any time.
        self.striking: set[tuple[object, object]] | None = None
        self.asleep: dict[str, dict[object, object]] = {}  # each character's idle timers, with what they last saw
        self.passed_over: dict[object, object] = {}  # the patients who need no care, each as their medic last saw them
        self.stirred: list[CharacterT] = []  # those whom a timer has just changed, besides its own character
        self.touched: dict[str, None] = {}
        self.events: list[Event] = []
        self.attending: list[CharacterT] = []  # the medics of the `span`, on whom others' timers depend
        self.span: Span | None = None
        # The command as the log will keep it. A rule may settle what was left open, such as the length of a span.
        self.command: Command | None = None

    @property
    def now(self) -> Seconds:
        return self.world.clock

    @property
    def rules(self) -> RulesT:
        return self.world.rules

    def moment(self, at: Seconds) -> str:
        return self.rules.calendar.format(at)

    def record(self, event: Event) -> None:
        """Record an event and apply it at once, so that the characters that the rule holds show the change."""
        self.world.evolve(event)
        self.events.append(event)
        if len(self.events) > limits.COMMAND_EVENTS:
            raise Invalid(f"one command can make {limits.COMMAND_EVENTS:,} events at the most: use shorter spans")

    def draw_consequences(self, character: Character) -> None:
        for draw in self.game.play.consequences:
            draw(self, cast(CharacterT, character))
        for draw in self.game.play.last_consequences:
            draw(self, cast(CharacterT, character))

    def stir(self, character: Any) -> None:
        """Draw the consequences for a character whom another's timer or command has changed, and tell the clock."""
        if not character.death:
            self.draw_consequences(character)
        self.stirred.append(character)

    def thrown(self, check: Check, dice: Dice, character: Character, *, secret: bool = False) -> Fall | None:
        """Return what the table threw for a check, or None if the ledger is to roll it. Raises `MustRoll` to ask.

        The check is made for a `character`, perhaps by a medic. One that is `secret` is never asked for.
        """
        throws = self.cup.throws
        asks = self.cup.may_ask and self.rules.players_roll == "ask" and not character.sheet.npc
        if asks and secret:  # so that it cannot use up the throw that was asked for another
            return None
        who = next(filter(throws.answers_for, (check.who, character.name)), None)
        if who is None and asks and self.command and name_of(self.command) in _ASKING:
            raise MustRoll.asking_for(check)
        fall = throws.take(who) if who else None
        was_for_another = self.again and fall is not None and not _could_show(dice, fall)
        return None if was_for_another else fall

    def rehearsal(self) -> "Scene[CharacterT, RulesT]":
        """Return a copy of the scene for a dry run, with the same dice. Nothing done in it affects this one."""
        return Scene(self.world, self.entry, deepcopy(self.cup), again=self.again, resumed=self.resumed)

    def take(self, name: str) -> CharacterT:
        """Return a character in play for changing. It is copied on first use, so the original world is unaffected."""
        if name not in self.touched:
            self.touched[name] = None
            self.world.playing[name] = self.world.playing[name].copy()
        return self.world.playing[name]

    def taken(self) -> list[CharacterT]:
        """Return those who have been taken for changing, and are still in play."""
        return [self.world.playing[name] for name in self.touched if name in self.world.playing]

    def take_if_playing(self, character: Character) -> CharacterT:
        return self.take(character.name) if character.name in self.world.playing else cast(CharacterT, character)

    def everyone(self) -> list[CharacterT]:
        return [self.take(name) for name in list(self.world.playing)]

    def anyone(self, name: str) -> CharacterT:
        """Return a character for reading only, whether living, dead or retired. Raises `NotFound`."""
        if found := self.world.named(name):
            return found
        raise NotFound(f"there is no character named {name}")

    def patient(self, name: str) -> CharacterT:
        """Return a character for a command to act on. Raises `Refused` if they are dead or retired."""
        found = self.in_story(name)
        if death := found.death:
            cause = self.world.voice.cause(death.cause)
            raise Refused(f"{found.name} is dead ({cause}, {self.moment(death.at)}): use `undo` or `miracle`")
        return self.take(found.name)

    def in_story(self, name: str) -> CharacterT:
        """Return a character for reading only, whether living or dead. Raises `Refused` if they are retired."""
        if (found := self.anyone(name)).retired_at is not None:
            raise Refused(f"{found.name} has retired, and takes only notes until you give `return`")
        return found

    def location(self, character: _Bodied[_Location], name: str) -> _Location:
        if name not in character.locations:
            raise names.unknown(name, character.locations, f"a location of {character.name}")
        return character.locations[name]

    def amount(
        self,
        character: Character,
        typed: int | str,
        rule: str,
        location: str | None,
        field: str,
        *,
        faces: bool = False,
    ) -> tuple[int, Roll | None]:
        """Return a command's damage or healing as a number, with its roll if it was given as dice."""
        if isinstance(typed, int):
            return typed, None
        with blaming(field):
            roll = self.roll(character, parse_dice(typed, field), rule, location, movable=True, with_faces=faces)
        return roll.value, roll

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


def _could_show(dice: Dice, fall: Fall) -> bool:
    return dice.low <= fall <= dice.high if isinstance(fall, int) else len(fall) >= len(dice.each) > 1
