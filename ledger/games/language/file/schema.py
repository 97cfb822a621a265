"""The keys that a game's file may have. docs/game-reference.md says what each means."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field, json

from ledger.model import limits
from ledger.model.bodies import Kind

LANGUAGE = 1  # the version of the language that this release reads

Formula: TypeAlias = str | bool | int | float
Text: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TEXT_LENGTH)]
Phrase: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TITLE_LENGTH)]
Whole: TypeAlias = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]


class Rule(Struct, frozen=True):
    """A paragraph of the rulebook, which events cite by its id."""

    title: Phrase
    text: Text
    rulings: dict[str, Text] = {}


class Setting(Struct, frozen=True):
    """A house rule of this game: a number, true or false, dice or a time."""

    rule: str
    meaning: Phrase
    default: Formula


class Input(Struct, frozen=True):
    """Something that the referee types: a stat, or an action's option."""

    meaning: Phrase
    type: Literal["number", "decimal", "flag", "dice", "word", "words"] = "number"
    least: Whole = 0
    most: Whole = limits.NUMBER
    choices: list[str] | str = []  # a name of one of the `lists` is replaced by that list on reading
    default: Formula | None = None
    required: bool = False
    also: list[str] = []


class Stat(Input, frozen=True):
    """A line of the sheet, which is an option of `add` and `edit`."""

    per_location: bool = False
    medic: bool = False
    printed: list[Phrase] = []


class Option(Input, frozen=True):
    """An option of an action."""

    argument: bool = False


class Need(Struct, frozen=True):
    """Something that must be true, with the refusal for when it is not."""

    that: Formula
    otherwise: Phrase


class Place(Struct, frozen=True):
    """A location: its kind, and the rolls that hit it."""

    kind: Kind
    on: str | int | None = None


class Body(Struct, frozen=True):
    """A creature's locations, and how a blow that names none chooses one."""

    locations: dict[str, Place]
    dice: str | None = None
    usual: str | None = None


class Pool(Struct, frozen=True):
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


class Step(Struct, frozen=True):
    """One verb with its own keys, and perhaps some that any step may have."""

    if_: Formula | None = field(default=None, name="if")
    else_: list["Step"] | None = field(default=None, name="else")
    each: Formula | None = None
    times: Formula | None = None
    rule: str | None = None

    then: list["Step"] | None = None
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


class Timer(Struct, frozen=True):
    """Steps that the clock runs while a state is held."""

    steps: list[Step]
    after: Formula | None = None
    every: Formula | None = None
    rest_days: Formula | None = None
    rule: str | None = None


class Level(Struct, frozen=True):
    """One of the states of which a location is always in exactly one."""

    rule: str
    while_: Formula | None = field(default=None, name="while")
    signs: Phrase | None = None
    begins: Phrase | None = None
    unconscious: bool = False
    incapacitated: bool = False
    penalties: dict[str, Formula] = {}
    on_enter: list[Step] = []
    on_leave: list[Step] = []
    timers: list[Timer] = []


class State(Level, frozen=True):
    """A state that holds by a formula, or that steps enter and leave."""

    when: Formula | None = None
    until: Formula | None = None
    ends: Phrase | None = None
    hidden: bool = False
    lasting: bool = False


class EachLocation(Struct, frozen=True):
    """What every location has."""

    pools: dict[str, Pool] = {}
    levels: dict[str, Level] = {}
    states: dict[str, State] = {}


class Check(Struct, frozen=True):
    """Dice with levels of success, the best first."""

    dice: Formula
    levels: dict[str, Formula]
    otherwise: str = "failure"


class Row(Struct, frozen=True):
    """One result of a table."""

    text: Phrase
    steps: list[Step] = []


class Table(Struct, frozen=True):
    """Dice, and a row for each total or range of totals."""

    dice: str
    rows: dict[str, Row]


class Action(Struct, frozen=True):
    """A command: `hit`, or one of the game's own."""

    rule: str
    help: Phrase
    steps: list[Step]
    says: Phrase | None = None
    location: bool = False
    medic: str | None = None
    own: bool = False
    once_per_wound: bool = False
    options: dict[str, Option] = {}
    needs: list[Need] = []


class Example(Struct, frozen=True):
    """Commands to play, and what to expect after them. `wounds games check` plays it."""

    title: Phrase
    play: Text


class Definition(Struct, frozen=True):
    """A whole file."""

    language: int
    name: str
    title: Phrase
    rules: dict[str, Rule]
    bodies: dict[str, Body]
    actions: dict[str, Action]
    source: Text | None = None
    turn: Phrase = "5s"
    example: Phrase | None = None
    needs: list[Need] = []
    settings: dict[str, Setting] = {}
    lists: dict[str, list[str]] = {}
    stats: dict[str, Stat] = {}
    derived: dict[str, Formula] = {}
    pools: dict[str, Pool] = {}
    states: dict[str, State] = {}
    location: EachLocation = EachLocation()
    checks: dict[str, Check] = {}
    tables: dict[str, Table] = {}
    routines: dict[str, list[Step]] = {}
    deaths: dict[str, Phrase] = {}
    examples: list[Example] = []


def json_schema() -> dict[str, Any]:
    whole = json.schema(Definition)
    for each in whole["$defs"].values():
        each["additionalProperties"] = False
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A game for Wound Ledger", **whole}
