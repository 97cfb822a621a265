"""The keys that a game's file may have. docs/writing/language.md says what each means."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Meta, Struct, field, json

from ledger.model import limits
from ledger.model.bodies import Kind
from ledger.model.fight import Edge

LANGUAGE = 2  # the newest version of the language; this release reads the earlier ones too
HIT, HARM = "hit", "harm"  # the action that every game has, and the routine that an affliction's damage does
HEALING, REVIVAL, DEATH = "healing", "revival", "death"  # from version 2, the ledger does these routines too
OTHER = "other"  # the row of a lookup for all that has none of its own
UNWRITTEN = "X0"  # the rule that a part cites until it is given one
BASED_ON = "creature"  # in `reading.values`, where a record names the creature that it is based on
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")  # in a trait's phrase: `{stat}`, or `{stat=value}`
ALL_THE_REST = "..."  # at the end of a trait's phrase

Formula: TypeAlias = str | bool | int | float
Text: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TEXT_LENGTH)]
Phrase: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.TITLE_LENGTH)]
Whole: TypeAlias = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Kept: TypeAlias = Literal["number", "flag", "dice", "text", "time"]  # the types of what a character can be left with


class RuleSpec(Struct, frozen=True):
    """A paragraph of the rulebook, which events cite by its id."""

    title: Phrase
    text: Text = ""
    rulings: dict[str, Text] = {}


class SettingSpec(Struct, frozen=True):
    """A house rule of this game: a number, true or false, dice or a time."""

    default: Formula
    rule: str = UNWRITTEN
    meaning: Phrase = ""


class InputSpec(Struct, frozen=True):
    """Something that the referee types: a stat, or an action's option."""

    meaning: Phrase = ""
    type: Literal["number", "decimal", "flag", "dice", "word", "words", "text", "amount", "targets"] = "number"
    least: Whole = 0
    most: Whole = limits.NUMBER
    choices: list[str] | str = []  # reading the file replaces the name of a list with that list
    default: Formula | None = None
    required: bool = False
    also: list[str] = []

    @property
    def formula_type(self) -> Literal["number", "flag", "dice", "word", "words"]:
        match self.type:
            case "decimal" | "amount":
                return "number"
            case "text":
                return "word"
            case "targets":
                return "flag"
        return self.type


class StatSpec(InputSpec, frozen=True):
    """A line of the sheet, which is an option of `add` and `edit`."""

    per_location: bool = False
    medic: bool = False
    default_if: Formula | None = None
    printed: list[Phrase] = []
    shown: bool = False


class OptionSpec(InputSpec, frozen=True):
    """An option of an action."""

    argument: bool = False


class NeedSpec(Struct, frozen=True):
    """Something that must be true, with the refusal for when it is not."""

    that: Formula
    otherwise: Phrase
    skips: bool = False


class PlaceSpec(Struct, frozen=True):
    """A location: its kind, and the rolls that hit it."""

    kind: Kind
    on: str | int | None = None


class BodySpec(Struct, frozen=True):
    """A creature's locations, and how a blow that names none chooses one."""

    locations: dict[str, PlaceSpec | str | int]
    dice: str | None = None
    usual: str | None = None

    @property
    def places(self) -> dict[str, PlaceSpec]:
        """Each location in full. One that has only its rolls is a limb, unless its name is that of another kind."""
        kinds: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
        listed = self.locations.items()
        return {
            name: it if isinstance(it, PlaceSpec) else PlaceSpec(kinds.get(name, "limb"), it) for name, it in listed
        }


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


class MemorySpec(Struct, frozen=True):
    """Something that the rules keep track of, and that nobody is shown."""

    type: Kept = "flag"
    until: Formula | None = None
    kept: bool = False


class StepSpec(Struct, frozen=True):
    """One verb with its own keys, and perhaps some that any step may have."""

    if_: Formula | None = field(default=None, name="if")
    else_: list["StepSpec"] | None = field(default=None, name="else")
    each: Formula | None = None
    first: Formula | None = None
    times: Formula | None = None
    rule: str | None = None

    then: list["StepSpec"] | None = None
    choose: list["StepSpec"] | None = None
    parts: list["StepSpec"] | None = None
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
    on: Formula | None = None
    pools: list[str] | None = None
    with_: dict[str, Formula] | None = field(default=None, name="with")
    as_: str | None = field(default=None, name="as")


class RoutineSpec(Struct, frozen=True):
    """Steps with names of their own: those that it `takes`, and a result that it `gives`."""

    steps: list[StepSpec] = []
    takes: dict[str, Literal[Kept, "words", "roll"]] = {}
    gives: Formula | None = None


class TimerSpec(Struct, frozen=True):
    """Steps that the clock runs while a state is held."""

    steps: list[StepSpec]
    after: Formula | None = None
    every: Formula | None = None
    rest_days: Formula | None = None
    rest: Formula | None = None
    turn: Edge | None = None
    rule: str | None = None


class LevelSpec(Struct, frozen=True):
    """One of the states of which a location is always in exactly one."""

    rule: str = UNWRITTEN
    while_: Formula | None = field(default=None, name="while")
    signs: Phrase | None = None
    begins: Phrase | None = None
    unconscious: bool = False
    incapacitated: bool = False
    penalties: dict[str, Formula] = {}
    on_enter: list[StepSpec] = []
    on_leave: list[StepSpec] = []
    timers: list[TimerSpec] = []
    restless: bool = False
    hidden = lasting = several = effect = boon = quiet = False  # not keys of a level, which is none of these
    if TYPE_CHECKING:
        called: Phrase | None = None
        due: str | None = None
        lasts: Formula | None = None
    else:
        called = due = lasts = None

    @property
    def carried(self) -> dict[str, Kept]:
        return getattr(self, "carries", {})

    @property
    def told_values(self) -> list[str]:
        """The values that are in its name or its sentences, which are all that players can learn."""
        phrases = " ".join(filter(None, [self.called, self.begins, getattr(self, "ends", None), self.signs]))
        return [name for name in self.carried if not self.called or f"{{{in_formulas(name)}}}" in phrases]


class StateSpec(LevelSpec, frozen=True):
    """A state that holds by a formula, or that steps enter and leave."""

    when: Formula | None = None
    until: Formula | None = None
    ends: Phrase | None = None
    hidden: bool = False
    lasting: bool = False
    several: bool = False
    carries: dict[str, Kept] = {}
    called: Phrase | None = None
    due: str | None = None
    effect: bool = False
    lasts: Formula | None = None
    boon: bool = False
    quiet: bool = False


class EffectsSpec(Struct, frozen=True):
    """What is true of all that `effect` gives: who can have it, and the state of one who holds some."""

    holding: str | None = None
    needs: list[NeedSpec] = []


class RestSpec(Struct, frozen=True):
    """A length of rest with a name, and what it does for those who complete it."""

    lasts: Formula
    rule: str = UNWRITTEN
    while_: Formula = field(default=True, name="while")
    steps: list[StepSpec] = []
    once_in: Formula | None = None
    state: str | None = None

    def state_after(self, name: str) -> str | None:
        """Return the state that a character is in for as long as they cannot have this rest again."""
        return None if self.once_in is None else self.state or f"{name}-rested"


class FatalSpec(Struct, frozen=True):
    """When a character dies, and of what."""

    if_: Formula = field(name="if")
    die: str
    rule: str = UNWRITTEN


class EachLocation(Struct, frozen=True):
    """What every location has."""

    pools: dict[str, PoolSpec] = {}
    levels: dict[str, LevelSpec] = {}
    states: dict[str, StateSpec] = {}
    memory: dict[str, Kept | MemorySpec] = {}


class CheckSpec(Struct, frozen=True):
    """Dice with levels of success, the best first."""

    dice: Formula
    levels: dict[str, Formula]
    otherwise: str = "failure"


class RowSpec(Struct, frozen=True):
    """One result of a table."""

    text: Phrase
    steps: list[StepSpec] = []
    with_: dict[str, Formula] = field(default={}, name="with")
    enters: bool | str = True


class TableSpec(Struct, frozen=True):
    """Dice, and a row for each total or range of totals."""

    rows: dict[str, RowSpec]
    dice: str | None = None
    enters: str | None = None
    with_: dict[str, Formula] = field(default={}, name="with")


class ActionSpec(Struct, frozen=True):
    """A command: `hit`, or one of the game's own."""

    steps: list[StepSpec] = []
    rule: str = UNWRITTEN
    help: Phrase = ""
    says: Phrase | None = None
    location: bool = False
    medic: str | None = None
    own: bool = False
    once_per_wound: bool | str = False
    remedy: bool = True
    whole_body: list[StepSpec] | None = None
    options: dict[str, OptionSpec] = {}
    needs: list[NeedSpec] = []
    by: bool = False
    dice_times: Formula | None = None


class ExampleSpec(Struct, frozen=True):
    """Commands to play, and what to expect after them. `wounds games check` plays it."""

    title: Phrase
    play: Text


class BestiarySpec(Struct, frozen=True):
    """The creatures that `add --creature` offers: those of the shipped game that it `includes`, and its own."""

    includes: str | None = None
    summary: dict[str, Phrase] = {}
    follows: dict[str, list[str]] = {}
    creatures: dict[str, dict[str, bool | int | str | list[str]]] = {}


class ValueSpec(Struct, frozen=True):
    """Where a record has a stat, or a score that only these formulas use."""

    at: list[Phrase] = []
    otherwise: Formula | None = None
    bonus: bool = False
    expected: bool = False


class QualifierSpec(Struct, frozen=True):
    """A word in a printed list that `moves` some of the list from one stat to another."""

    moves: dict[str, str]
    usually: list[str] = []
    exceptions: str | None = None


class ReadingSpec(Struct, frozen=True):
    """How stat blocks and records of JSON or YAML are read, beyond the labels that the stats have."""

    values: dict[str, list[Phrase] | ValueSpec] = {}
    qualifiers: dict[str, QualifierSpec] = {}
    traits: dict[str, list[Phrase]] = {}
    traits_at: list[Phrase] = []
    trait_text_at: list[Phrase] = []
    unread: dict[str, list[Phrase]] = {}
    spellings: dict[str, Phrase] = {}
    filler: list[str] = []


class Definition(Struct, frozen=True):
    """A whole file."""

    language: int
    name: str
    title: Phrase = ""
    rules: dict[str, RuleSpec] = {}
    bodies: dict[str, BodySpec] = {}
    actions: dict[str, ActionSpec] = {}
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
    routines: dict[str, list[StepSpec] | RoutineSpec] = {}
    deaths: dict[str, Phrase] = {}
    examples: list[ExampleSpec] = []
    memory: dict[str, Kept | MemorySpec] = {}
    lookups: dict[str, dict[str, Formula | dict[str, Formula]]] = {}
    rests: dict[str, RestSpec] = {}
    blows_break_rest: bool = True
    mooks: FatalSpec | None = None
    fatal: dict[str, FatalSpec] = {}
    initiative: Formula | None = None
    one_roll: bool = False
    effects: EffectsSpec = EffectsSpec()
    leaves_out: list[Phrase] = []
    forgets: list[str] = []
    bestiary: BestiarySpec = BestiarySpec()
    reading: ReadingSpec = ReadingSpec()
    extends: str | None = None  # these two are used up as a new file is read, so a stored game has neither
    removes: list[str] = []

    @property
    def every_state(self) -> dict[str, LevelSpec]:
        return {**self.states, **self.location.states, **self.location.levels}


# The keys that a file of version 1 cannot have.
SINCE_VERSION_2: dict[type, set[str]] = {
    Definition: {
        "memory",
        "lookups",
        "rests",
        "blows_break_rest",
        "mooks",
        "fatal",
        "initiative",
        "one_roll",
        "effects",
        "leaves_out",
        "forgets",
        "bestiary",
        "reading",
        "extends",
        "removes",
    },
    EachLocation: {"memory"},
    StatSpec: {"default_if", "shown"},
    NeedSpec: {"skips"},
    LevelSpec: {"restless"},
    StateSpec: {"several", "carries", "called", "restless", "due", "effect", "lasts", "boon", "quiet"},
    TimerSpec: {"rest", "turn"},
    StepSpec: {"choose", "parts", "first", "on", "pools", "with", "as"},
    RoutineSpec: {"steps", "takes", "gives"},
    TableSpec: {"enters", "with"},
    RowSpec: {"enters", "with"},
    ActionSpec: {"remedy", "whole_body", "by", "dice_times"},
}


def in_formulas(name: str) -> str:
    """Return a name as a formula writes it, where a dash would mean minus."""
    return name.replace("-", "_")


def json_schema() -> dict[str, Any]:
    whole = json.schema(Definition)
    for each in whole["$defs"].values():
        each["additionalProperties"] = False
    # A file that extends another has only parts of tables, so it is not held to what each must have.
    whole["anyOf"] = [{"$ref": whole.pop("$ref")}, {"required": ["extends"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A game for Wound Ledger", **whole}
