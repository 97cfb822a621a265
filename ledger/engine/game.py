"""The `Game`, which holds all the rules that a campaign is played by, in a few parts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple

from ledger.engine.codec import Codec
from ledger.engine.display import Display
from ledger.engine.generics import CharacterT, SceneT, WorldT
from ledger.engine.giving import Giving
from ledger.engine.mechanics import Play, Replaying
from ledger.engine.remedies import CareRules
from ledger.engine.rulebook import Rulebook
from ledger.engine.telling import Gist, Sentences, Voice
from ledger.engine.vitality import Vitality
from ledger.errors import Invalid
from ledger.model.calendar import UNDATED, Calendar
from ledger.model.character import Character
from ledger.model.commands.base import Command
from ledger.model.commands.corrections import CHANGE_THE_PAST
from ledger.model.commands.fields import name_of
from ledger.model.commands.setup import Init
from ledger.model.commands.wrapped import Act
from ledger.model.creature import Creature
from ledger.model.events.base import Event
from ledger.model.events.timeline import Amended, Inserted, Redone, Retracted, Undone
from ledger.model.gametime import Seconds
from ledger.model.house_rules import HouseRules
from ledger.model.sheet import Sheet


class ExampleLine(NamedTuple):
    """A line of a game's example: a command, which may be meant to be `refused`, or an expectation.

    `key` says where it is in the game's file. Given a world in which the expectation fails, `why_not` says how.
    """

    key: str
    text: str
    refused: bool = False
    why_not: Callable[[Any], str | None] | None = None


class NamedRest(NamedTuple):
    """A rest that can be asked for by its name. Its usual `length` follows from the house rules.

    One that comes only once in some time has `last_had`, which gives the second of a character's latest in a world.
    Asking for it rests until everyone has had it, for no longer than `longest` gives.
    """

    length: Callable[[Any], Seconds]
    last_had: Callable[[Any, Any], Seconds | None] | None = None
    longest: Callable[[Any], Seconds] = lambda rules: 0


class Setup(NamedTuple):
    """What a campaign of a game is made of."""

    sheet: type[Sheet] = Sheet
    character: type[Character] = Character
    usual_rules: HouseRules = HouseRules()  # the house rules of a new campaign
    presets: dict[str, str] = {}  # for each preset of house rules, the package that has its TOML file
    locations: tuple[str, ...] = ()  # those of the game's own bodies
    measures: tuple[str, ...] = ()  # the fields of `add` that say how much a character can take
    examples: Callable[[], dict[str, list[ExampleLine]]] = dict  # compiled only when they are to be played
    warnings: Callable[[], list[str]] = list  # what is doubtful or unfinished in the game's file
    rests: dict[str, NamedRest] = {}
    creatures: Callable[[], list[Creature]] = list  # read only when they are asked for
    follows: dict[str, list[str]] = {}  # for a creature's stat, those that it was worked out from
    predates_its_bestiary: Callable[[], bool] = bool  # whether the game now ships with one, which this file lacks


@dataclass(eq=False, repr=False)
class Game(Generic[SceneT, WorldT, CharacterT]):
    """One game's rules. Each registers itself with a part, where the engine and the readers look it up.

    A new game starts as `common.extended(...)`, which has what every game shares.
    """

    name: str
    display: Display[WorldT, CharacterT]
    title: str = ""
    definition: str | None = None  # the text of its file, unless it is written in Python
    setup: Setup = field(default_factory=Setup)
    rulebook: Rulebook = field(default_factory=Rulebook)
    play: Play[SceneT, WorldT, CharacterT] = field(default_factory=Play)
    replay: Replaying[WorldT] = field(default_factory=Replaying)
    vitality: Vitality[SceneT, WorldT, CharacterT] = field(default_factory=Vitality)
    giving: Giving[SceneT, CharacterT] = field(default_factory=Giving)
    care: CareRules[WorldT, CharacterT] = field(default_factory=CareRules)
    words: Sentences = field(default_factory=Sentences)

    def __repr__(self) -> str:
        return f"<the game {self.name}>"

    def extended(self, name: str, setup: Setup, title: str = "", definition: str | None = None) -> "Game":
        """Return a new game based on this one. Later registrations in either do not affect the other."""
        return replace(self, name=name, setup=setup, title=title, definition=definition, **self._copied_parts())

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        """Roll back everything registered inside the block if it raises."""
        before = self._copied_parts()
        try:
            yield
        except Exception:
            for name, part in before.items():
                vars(getattr(self, name)).update(vars(part))
            raise

    def _copied_parts(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in ("rulebook", "play", "replay", "care", "words")}
        return {
            name: replace(part, **{key: it.copy() for key, it in vars(part).items() if isinstance(it, dict | list)})
            for name, part in parts.items()
        }

    @property
    def commands(self) -> dict[str, type[Command]]:
        """Every command, by the name that it is typed with."""
        own = {name_of(kind): kind for kind in self.play.handlers}  # of two with one name, the later
        return own | {name_of(kind): kind for kind in CHANGE_THE_PAST if name_of(kind) not in own}

    @property
    def story_commands(self) -> dict[str, type[Command]]:
        """The commands that are allowed anywhere in the story, and so can be inserted into its past."""
        return {name_of(kind): kind for kind in self.play.handlers if kind is not Init}

    @cached_property
    def codec(self) -> Codec:
        """The decoder of this game's commands, events and state. Installed plug-ins do not affect it."""
        own = {name_of(kind): kind for kind in self.play.handlers if not (kind.from_plugin or kind.from_file)}
        commands: list[type[Command]] = [*own.values(), *CHANGE_THE_PAST, *([Act] if self.definition else [])]
        events: list[type[Event]] = [*self.replay.appliers, Undone, Redone, Amended, Inserted, Retracted]
        setup = self.setup
        return Codec(commands, events, setup.sheet, setup.character.condition_type, type(setup.usual_rules))

    def no_creatures(self) -> Invalid:
        """Return the refusal for one who asks for a creature of a game that has none."""
        if self.setup.predates_its_bestiary():
            return Invalid(f"this campaign's file of {self.name} has no creatures: `games use {self.name}` brings them")
        return Invalid(f"{self.name} has no list of creatures: `add --from` reads a bestiary of your own")

    def voice(self, calendar: Calendar = UNDATED) -> Voice:
        return Voice(self.rulebook, self.words, calendar)

    @cached_property
    def _undated(self) -> Voice:
        return self.voice()

    def gist(self, event: Event) -> Gist:
        """Return what summaries need to know about an event."""
        return found(event, self._undated) if (found := self.words.gists.get(type(event))) else _NO_GIST


_NO_GIST = Gist()
