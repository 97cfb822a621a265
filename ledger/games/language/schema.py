"""The keys that a game's file may have. docs/game-reference.md says what each means."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field, json

from ledger.model import limits
from ledger.model.bodies import Kind

LANGUAGE = 1  # the version of the language that this release reads
HIT, HARM = "hit", "harm"  # the action that every game has, and the routine that an affliction's damage does

Formula: TypeAlias = str | bool | int | float
Text: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TEXT_LENGTH)]
Phrase: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TITLE_LENGTH)]
Whole: TypeAlias = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]


class RuleSpec(Struct, frozen=True):
    """A paragraph of the rulebook, which events cite by its id."""

    title: Phrase
    text: Text
    rulings: dict[str, Text] = {}


class SettingSpec(Struct, frozen=True):
    """A house rule of this game: a number, true or false, dice or a time."""

    rule: str
    meaning: Phrase
    default: Formula


class InputSpec(Struct, frozen=True):
    """Something that the referee types: a stat, or an action's option."""

    meaning: Phrase
    type: Literal["number", "decimal", "flag", "dice", "word", "words"] = "number"
    least: Whole = 0
    most: Whole = limits.NUMBER
    choices: list[str] | str = []  # reading the file replaces the name of a list with that list
    default: Formula | None = None
    required: bool = False
    also: list[str] = []

    @property
    def formula_type(self) -> Literal["number", "flag", "dice", "word", "words"]:
        return "number" if self.type == "decimal" else self.type


class StatSpec(InputSpec, frozen=True):
    """A line of the sheet, which is an option of `add` and `edit`."""

    per_location: bool = False
    medic: bool = False
    printed: list[Phrase] = []


class OptionSpec(InputSpec, frozen=True):
    """An option of an action."""

    argument: bool = False


class NeedSpec(Struct, frozen=True):
    """Something that must be true, with the refusal for when it is not."""

    that: Formula
    otherwise: Phrase


class PlaceSpec(Struct, frozen=True):
    """A location: its kind, and the rolls that hit it."""

    kind: Kind
    on: str | int | None = None


class BodySpec(Struct, frozen=True):
    """A creature's locations, and how a blow that names none chooses one."""

    locations: dict[str, PlaceSpec]
    dice: str | None = None
    usual: str | None = None


class PoolSpec(Struct, frozen=True):
    """A number that play changes, such as hit points."""

    max: Formula | None = None
    start: Formula | None = None
    called: Phrase | None = None
    one: Phrase | None = None
    health: bool = False
    below_zero: bool = False
    kept: bool = False
    quiet: bool = False
    shown: Formula | None = None


class StepSpec(Struct, frozen=True):
    """One verb with its own keys, and perhaps some that any step may have."""

    if_: Formula | None = field(default=None, name="if")
    else_: list["StepSpec"] | None = field(default=None, name="else")
    each: Formula | None = None
    times: Formula | None = None
    rule: str | None = None

    then: list["StepSpec"] | None = None
    do: str | None = None
    let: str | None = None
    roll: str | None = None
    draw: str | None = None
    lose: str | None = None
    gain: str | None = None
    set: str | None = None
    wound: Formula | None = None
    heal: Formula | None = None
    enter: str | None = None
    leave: str | None = None
    say: Phrase | None = None
    stop: Literal[True] | None = None
    die: str | None = None

    be: Formula | None = None
    amount: Formula | None = None
    to: Formula | None = None
    dice: Formula | None = None
    check: str | None = None
    against: Formula | None = None
    plus: Formula | None = None
    called: Phrase | None = None
    lasts: Formula | None = None


class TimerSpec(Struct, frozen=True):
    """Steps that the clock runs while a state is held."""

    steps: list[StepSpec]
    after: Formula | None = None
    every: Formula | None = None
    rest_days: Formula | None = None
    rule: str | None = None


class LevelSpec(Struct, frozen=True):
    """One of the states of which a location is always in exactly one."""

    rule: str
    while_: Formula | None = field(default=None, name="while")
    signs: Phrase | None = None
    begins: Phrase | None = None
    unconscious: bool = False
    incapacitated: bool = False
    penalties: dict[str, Formula] = {}
    on_enter: list[StepSpec] = []
    on_leave: list[StepSpec] = []
    timers: list[TimerSpec] = []
    hidden = lasting = False  # not keys of a level, which is never either


class StateSpec(LevelSpec, frozen=True):
    """A state that holds by a formula, or that steps enter and leave."""

    when: Formula | None = None
    until: Formula | None = None
    ends: Phrase | None = None
    hidden: bool = False
    lasting: bool = False


class EachLocation(Struct, frozen=True):
    """What every location has."""

    pools: dict[str, PoolSpec] = {}
    levels: dict[str, LevelSpec] = {}
    states: dict[str, StateSpec] = {}


class CheckSpec(Struct, frozen=True):
    """Dice with levels of success, the best first."""

    dice: Formula
    levels: dict[str, Formula]
    otherwise: str = "failure"


class RowSpec(Struct, frozen=True):
    """One result of a table."""

    text: Phrase
    steps: list[StepSpec] = []


class TableSpec(Struct, frozen=True):
    """Dice, and a row for each total or range of totals."""

    dice: str
    rows: dict[str, RowSpec]


class ActionSpec(Struct, frozen=True):
    """A command: `hit`, or one of the game's own."""

    rule: str
    help: Phrase
    steps: list[StepSpec]
    says: Phrase | None = None
    location: bool = False
    medic: str | None = None
    own: bool = False
    once_per_wound: bool = False
    options: dict[str, OptionSpec] = {}
    needs: list[NeedSpec] = []


class ExampleSpec(Struct, frozen=True):
    """Commands to play, and what to expect after them. `wounds games check` plays it."""

    title: Phrase
    play: Text


class Definition(Struct, frozen=True):
    """A whole file."""

    language: int
    name: str
    title: Phrase
    rules: dict[str, RuleSpec]
    bodies: dict[str, BodySpec]
    actions: dict[str, ActionSpec]
    source: Text | None = None
    turn: Phrase = "5s"
    example: Phrase | None = None
    needs: list[NeedSpec] = []
    settings: dict[str, SettingSpec] = {}
    lists: dict[str, list[str]] = {}
    stats: dict[str, StatSpec] = {}
    derived: dict[str, Formula] = {}
    pools: dict[str, PoolSpec] = {}
    states: dict[str, StateSpec] = {}
    location: EachLocation = EachLocation()
    checks: dict[str, CheckSpec] = {}
    tables: dict[str, TableSpec] = {}
    routines: dict[str, list[StepSpec]] = {}
    deaths: dict[str, Phrase] = {}
    examples: list[ExampleSpec] = []

    @property
    def every_state(self) -> dict[str, LevelSpec]:
        return {**self.states, **self.location.states, **self.location.levels}


def in_formulas(name: str) -> str:
    """Return a name as a formula writes it, where a dash would mean minus."""
    return name.replace("-", "_")


def json_schema() -> dict[str, Any]:
    whole = json.schema(Definition)
    for each in whole["$defs"].values():
        each["additionalProperties"] = False
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A game for Wound Ledger", **whole}
