"""The keys that a game's file may have. Their docstrings make docs/reference/game-file.md and an editor's hints."""

import re
from typing import TYPE_CHECKING, Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct, field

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
    """Its heading in the rulebook."""
    text: Text = ""
    """The rule in words. `{name}` stands for the present value of a setting."""
    rulings: dict[str, Text] = {}
    """What you have decided where the game's source is silent, each under a name."""


class SettingSpec(Struct, frozen=True):
    """A house rule of this game: a number, true or false, dice or a time."""

    default: Formula
    """Its usual value: a number, `true` or `false`, dice such as `"1d3"`, or a time such as `"8h"`."""
    rule: str = UNWRITTEN
    """The rule that it belongs to."""
    meaning: Phrase = ""
    """What `wounds house-rules` says about it."""


class InputSpec(Struct, frozen=True):
    """Something that the referee types: a stat, or an action's option."""

    meaning: Phrase = ""
    """Its help text."""
    type: Literal["number", "decimal", "flag", "dice", "word", "words", "text", "amount", "targets"] = "number"
    """A `number` is whole. Only an action's option can be a `decimal`, a `text` that the referee writes, an `amount` (a
    number, or dice to roll) or `targets`, which names some of the command's targets and is true for those."""
    least: Whole = 0
    """The lowest number that is allowed."""
    most: Whole = limits.NUMBER
    """The highest number that is allowed."""
    choices: list[str] | str = []  # reading the file replaces the name of a list with that list
    """The words that are allowed: a list, or the names of some of the game's `lists` with commas between."""
    default: Formula | None = None
    """Its value when it is not given, which may be a formula of the stats above it. Without one, a formula reads 0,
    false or nothing, and `has(...)` is false."""
    required: bool = False
    """Whether it must be given."""
    also: list[str] = []
    """Other spellings of the option."""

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
    """Whether each location has its own number, typed as `2,head=4`."""
    medic: bool = False
    """Whether it is a medical skill, which is a number or dice. Whoever has it is a medic, so with a `default` anyone
    may try."""
    default_if: Formula | None = None
    """Who gets the `default`, such as `any(at('arm'))` for a skill that a horse lacks."""
    printed: list[Phrase] = []
    """Its other labels in tables and stat blocks. `"AP/HP"` means the first number in that column of a table of
    locations."""
    shown: bool | Phrase = False
    """Whether the tracker and the card show it, as they do a resistance. A phrase such as `resists {}` says how."""


class OptionSpec(InputSpec, frozen=True):
    """An option of an action."""

    argument: bool = False
    """Whether it is typed without its name, after the character."""
    says: Phrase | None = None
    """For a flag or a word: what the action's sentence adds when it is given, such as `a critical hit`. A word's own
    name in braces stands for its value. Players hear it even of an NPC."""


class NeedSpec(Struct, frozen=True):
    """Something that must be true, with the refusal for when it is not."""

    that: Formula
    """What must be true."""
    otherwise: Phrase
    """The sentence that refuses the command if it is not."""
    skips: bool = False
    """Whether one of several targets who fails it is skipped, even if the command named them."""


class PlaceSpec(Struct, frozen=True):
    """A location: its kind, and the rolls that hit it."""

    kind: Kind
    """What sort of location it is."""
    on: str | int | None = None
    """The totals of the body's dice that hit it, such as `"6-12, 17-18"`."""


class BodySpec(Struct, frozen=True):
    """A creature's locations, and how a blow that names none chooses one."""

    locations: dict[str, PlaceSpec | str | int]
    """Each location by name. The head, chest, abdomen and any limb need only the totals that hit them."""
    dice: str | None = None
    """The dice that choose a location. Without them, all are equally likely."""
    usual: str | None = None
    """The location of a blow that names none. Without it, or for the location `random`, one is rolled."""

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
    """The most that it can hold; there is no limit if this is left out. If it reads pools or states it moves with them,
    and the value changes only if it is above the new maximum."""
    start: Formula | None = None
    """Its first value, from the sheet. If this is left out, it starts at `max`, or else at 0."""
    called: Phrase | None = None
    """Its name in a sentence."""
    one: Phrase | None = None
    """Its name for just one point, if dropping the s does not give that."""
    health: bool = False
    """Whether the steps `wound` and `heal` change it. A location can have one such pool. A character can have several:
    harm empties them in the file's order, and healing fills them in the reverse."""
    below_zero: bool = False
    """Whether it can go below 0."""
    kept: bool = False
    """Whether `heal all` and `miracle` leave it alone. They put any other pool back to its start."""
    quiet: bool = False
    """Whether its changes are only bookkeeping, and are not announced."""
    shown: Formula | None = None
    """When a tile shows it. If this is left out, it is shown whenever it is not at its start."""


class MemorySpec(Struct, frozen=True):
    """Something that the rules keep track of, and that nobody is shown."""

    type: Kept = "flag"
    """What it holds. It starts blank: false, 0 or nothing. A number is whole, and stops at 0."""
    until: Formula | None = None
    """It goes back to blank whenever this is true."""
    kept: bool = False
    """Whether `heal all` and `miracle` leave it alone."""


class StepSpec(Struct, frozen=True):
    """A step has exactly one verb, with that verb's own keys, and perhaps some of those that any step may have."""

    if_: Formula | None = field(default=None, name="if")
    """On any step: it is done only if this is true."""
    else_: list["StepSpec"] | None = field(default=None, name="else")
    """On any step: what to do when its `if` is false, or when there is no `first`."""
    each: Formula | None = None
    """On any step: it is done at each location where this is true, with `here` set, or for each such instance of a
    state. `true` means all locations."""
    first: Formula | None = None
    """On any step: like `each`, for the first one only."""
    times: Formula | None = None
    """On any step: it is done so many times. Its `if` is tested once, beforehand."""
    rule: str | None = None
    """On any step: its events cite this rule."""

    then: list["StepSpec"] | None = None
    """Verb: does these steps."""
    choose: list["StepSpec"] | None = None
    """Verb: does the first of these steps whose `if` is true, or that has none."""
    parts: list["StepSpec"] | None = None
    """Verb, in `hit`: does these steps for each part of the blow, with that part's `damage` and `type`. Parts of one
    type are added first. `hit` needs an option `type` with `choices`."""
    do: str | None = None
    """Verb: does this routine. It takes `with` and `as`."""
    let: str | None = None
    """Verb: gives this name to the value of `be`, for the steps that follow."""
    roll: str | None = None
    """Verb: rolls `dice`, or makes a `check`. For `roll = "save"`, formulas read the result as `save_roll`, and the
    table can type its throw as `--save-roll`."""
    draw: str | None = None
    """Verb: rolls on this table, says the row's text and does its steps. It takes `dice`, `on`, `plus` and `called`,
    and is read and typed as a `roll` is."""
    lose: str | None = None
    """Verb: lowers this pool, number in the memory, or state's value by `amount`. A location's is written
    `"here.plate"`."""
    gain: str | None = None
    """Verb: raises any of those by `amount`. A pool stays within its bounds."""
    set: str | None = None
    """Verb: sets any of those `to` a value."""
    wound: Formula | None = None
    """Verb: takes so much off the health of the location and of the character, as one wound. With no location it comes
    off the character's, or the chest's if only locations have health."""
    heal: Formula | None = None
    """Verb: gives so much health back, to the oldest wound first. With no location, each point goes to the one that has
    lost most."""
    enter: str | None = None
    """Verb: enters this state. A location's is written `"here.bleeding"`. It takes `lasts` and `with`."""
    leave: str | None = None
    """Verb: leaves this state, if it is held."""
    say: Phrase | None = None
    """Verb: says this sentence, which may have any formula in braces. Players hear it only about the party."""
    stop: Literal[True] | None = None
    """Verb: skips all the steps that are left in the action or timer."""
    die: str | None = None
    """Verb: kills by this one of the game's `deaths`, and stops."""

    be: Formula | None = None
    """For `let`: the value. Bare dice such as `2d6` are rolled at each use, but a sum with dice in it is rolled at
    once."""
    amount: Formula | None = None
    """For `lose` and `gain`: how much. An amount below 0 does nothing."""
    to: Formula | None = None
    """For `set`: the new value."""
    dice: Formula | None = None
    """For `roll` and `draw`: the dice, which replace those of the check or the table."""
    check: str | None = None
    """For `roll`: the check that judges it."""
    against: Formula | None = None
    """For a `check`: its target."""
    plus: Formula | None = None
    """For `roll` and `draw`: a bonus."""
    called: Phrase | None = None
    """For `roll` and `draw`: its name in a sentence."""
    lasts: Formula | None = None
    """For `enter`: the time after which the state ends. Of two ends, the later holds."""
    on: Formula | None = None
    """For a `check` and for `draw`: a number to use in place of any dice."""
    pools: list[str] | None = None
    """For `wound` and `heal`: only these pools of the character's are changed, in this order."""
    with_: dict[str, Formula] | None = field(default=None, name="with")
    """For `enter`, the state's values. For `do`, the routine's parameters."""
    as_: str | None = field(default=None, name="as")
    """For `do`, a name for the routine's result. For `wound`, a name for the damage that was left over."""


class RoutineSpec(Struct, frozen=True):
    """Steps with names of their own: those that it `takes`, and a result that it `gives`."""

    steps: list[StepSpec] = []
    """What it does. They can read the caller's names, and change none of them."""
    takes: dict[str, Literal[Kept, "words", "roll"]] = {}
    """Its parameters, each with its type. One that the step's `with` leaves out is the caller's value of that name, or
    else blank."""
    gives: Formula | None = None
    """Its result, which is worked out after the steps."""


class TimerSpec(Struct, frozen=True):
    """Steps that the clock runs while a state is held. One key says when, and its formula may roll dice."""

    steps: list[StepSpec]
    """What it does."""
    after: Formula | None = None
    """It comes once, this long after the state began."""
    every: Formula | None = None
    """It comes each time that this long has passed since the state began."""
    rest_days: Formula | None = None
    """It comes whenever the count of rest reaches a multiple of so many days."""
    rest: Formula | None = None
    """It comes whenever the count of rest reaches a multiple of this time."""
    turn: Edge | None = None
    """It comes at the start or the end of each of its bearer's turns. Outside a fight, that is each time a turn's
    length has passed."""
    rule: str | None = None
    """The rule that its events cite, if that is not the state's."""


class LevelSpec(Struct, frozen=True):
    """One of the states of which a location is always in exactly one."""

    rule: str = UNWRITTEN
    """The rule that its events cite."""
    while_: Formula | None = field(default=None, name="while")
    """It holds exactly while this is true, and no step can enter or leave it."""
    signs: Phrase | None = None
    """What can be seen of it."""
    begins: Phrase | None = None
    """A sentence in place of "Ann is stunned"."""
    unconscious: bool = False
    """Whether its bearer is unconscious, and so incapacitated too. A state that has this may also be named
    `unconscious`."""
    incapacitated: bool = False
    """Whether its bearer cannot act. A state that has this may also be named `incapacitated`."""
    penalties: dict[str, Formula] = {}
    """A formula for each name that you choose. The status sums them over all states, and steps read a sum as
    `penalties.skill`."""
    on_enter: list[StepSpec] = []
    """What happens as it begins."""
    on_leave: list[StepSpec] = []
    """What happens as it ends. `heal all` and `miracle` skip these steps."""
    timers: list[TimerSpec] = []
    """What the clock does while it is held."""
    restless: bool = False
    """Whether its bearer's count of rest stays at 0."""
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
    """In place of `while`: it begins when this is true. Steps can also enter it."""
    until: Formula | None = None
    """In place of `while`: it ends when this is true. Steps can also leave it, and the referee can `cure` it."""
    ends: Phrase | None = None
    """A sentence in place of "Ann is no longer stunned"."""
    hidden: bool = False
    """Whether it is the referee's secret, like a disease before its first signs."""
    lasting: bool = False
    """Whether `heal all` and `miracle` leave it, as they do a lost limb."""
    several: bool = False
    """Whether it can be held several times at once."""
    carries: dict[str, Kept] = {}
    """The values that it has while it is held, each with its type."""
    called: Phrase | None = None
    """What the status and sentences call it, perhaps with its values, as in `"{what} ({fame})"`."""
    due: str | None = None
    """An action that is due on each of its bearer's turns. It must be `own`, with no location or required option."""
    effect: bool = False
    """Whether the command `effect` can give it."""
    lasts: Formula | None = None
    """How long it usually lasts as an effect."""
    boon: bool = False
    """Whether it is no ailment, like rage, so that `heal all` leaves it."""
    quiet: bool = False
    """Whether it is only bookkeeping. It is then not announced, and is marked only if it has penalties."""


class EffectsSpec(Struct, frozen=True):
    """What is true of all that `effect` gives: who can have it, and the state of one who holds some."""

    holding: str | None = None
    """The state of one who holds effects with `--held`. They all end when it does."""
    needs: list[NeedSpec] = []
    """Who can be given an effect, with the state's name as `effect`. Of several targets, those who fail are skipped."""


class RestSpec(Struct, frozen=True):
    """A length of rest with a name, and what it does for those who complete it."""

    lasts: Formula
    """Its length. The steps run whenever a character's count of rest reaches a multiple of this, however the rest was
    typed."""
    rule: str = UNWRITTEN
    """The rule that its events cite."""
    while_: Formula = field(default=True, name="while")
    """The steps run only while this is true."""
    steps: list[StepSpec] = []
    """What it does."""
    once_in: Formula | None = None
    """The least time between two such rests, such as `"24h"`. `wounds rest NAME` then goes on until all the party have
    had it, for twice this time at the most, and `lasts` may read the character."""
    state: str | None = None
    """With `once_in`: the state of one who cannot have it again yet. If this is left out, it is `NAME-rested`."""

    def state_after(self, name: str) -> str | None:
        """Return the state that a character is in for as long as they cannot have this rest again."""
        return None if self.once_in is None else self.state or f"{name}-rested"


class FatalSpec(Struct, frozen=True):
    """When a character dies, and of what."""

    if_: Formula = field(name="if")
    """They die if this is true after an action or a timer."""
    die: str
    """The cause, which is one of the game's `deaths`."""
    rule: str = UNWRITTEN
    """The rule that the death cites."""


class EachLocation(Struct, frozen=True):
    """What every location has."""

    pools: dict[str, PoolSpec] = {}
    """The pools of each location."""
    levels: dict[str, LevelSpec] = {}
    """How hurt a location can be, from unhurt to worst. It is at the last level whose `while` is true. The first has
    only a `rule` and perhaps `begins`. Without levels, it is always `healthy`."""
    states: dict[str, StateSpec] = {}
    """The states that each location can have."""
    memory: dict[str, Kept | MemorySpec] = {}
    """What the rules keep track of for each location, each as its type or as a table."""


class CheckSpec(Struct, frozen=True):
    """Dice with levels of success, the best first."""

    dice: Formula
    """What is rolled."""
    levels: dict[str, Formula]
    """A formula for each result, and the first that is true counts. They read the sheet, `roll` (what the dice show),
    `total` (that plus any bonus) and `target`. Put the best for the patient first, since a doom assumes that one."""
    otherwise: str = "failure"
    """The result if no formula is true."""


class RowSpec(Struct, frozen=True):
    """One result of a table."""

    text: Phrase
    """What is said when it is drawn."""
    steps: list[StepSpec] = []
    """What it does."""
    with_: dict[str, Formula] = field(default={}, name="with")
    """Values for the state that it enters."""
    enters: bool | str = True
    """`false` if it does not enter the table's state, or the name of another state to enter."""


class TableSpec(Struct, frozen=True):
    """Dice, and a row for each total or range of totals."""

    rows: dict[str, RowSpec]
    """A row for each total or range, such as `1-4` or `"5+"`. They may go beyond the dice, for a bonus to reach, and a
    total past the end takes the last."""
    dice: str | None = None
    """What is rolled. For tens and units, write `"1d6x10+1d6"`."""
    enters: str | None = None
    """A state that every row enters. The row's text becomes the first text that the state carries."""
    with_: dict[str, Formula] = field(default={}, name="with")
    """Values for that state, which a row's own `with` adds to."""


class ActionSpec(Struct, frozen=True):
    """A command: `hit`, or one of the game's own."""

    steps: list[StepSpec] = []
    """What it does. They read the patient, except through `medic.`."""
    rule: str = UNWRITTEN
    """The rule that its events cite."""
    help: Phrase = ""
    """Its help text."""
    says: Phrase | None = None
    """The sentence that tells it."""
    location: bool = False
    """Whether it is done to one location, which is then `here`."""
    medic: str | None = None
    """The stat of whoever gives it, which steps read as in `medic.surgery`. A player may give it with their own
    character."""
    own: bool = False
    """Whether it is the character's own doing, so that their player may enter it."""
    once_per_wound: bool | str = False
    """`true` if it can be tried once on each wound, the oldest first. `wound` is then what is left of that wound, and
    `heal` mends only that one. With the name of another such action, the two share that one try."""
    remedy: bool = True
    """`false` if a medic's action is never to be advised, or given by an attending medic."""
    whole_body: list[StepSpec] | None = None
    """For `hit`: the steps of `hit Ann body 4`, which is harm that has no location, such as poison."""
    options: dict[str, OptionSpec] = {}
    """Its own options, which steps read by name."""
    needs: list[NeedSpec] = []
    """When it applies."""
    by: bool = False
    """Whether it takes `--by`, which in a fight is whoever's turn it is."""
    dice_times: Formula | None = None
    """For `hit`: how many times as many dice of damage are rolled, as for a critical."""


class ExampleSpec(Struct, frozen=True):
    """Commands to play, and what to expect after them. `wounds games check` plays it."""

    title: Phrase
    """What it shows."""
    play: Text
    """Lines to play in a new campaign. A line is a command, or `refused:` and a command, or `expect` with a character
    or a location and a formula that must be true. That formula can also read `dead`."""


class BestiarySpec(Struct, frozen=True):
    """The creatures that `add --creature` offers: those of the shipped game that it `includes`, and its own."""

    includes: str | None = None
    """A shipped game whose creatures are offered too, with those of their stats that this game has. One of your own
    replaces its namesake."""
    summary: dict[str, Phrase] = {}
    """The stats that the list shows, each with a phrase in which `{}` is its value. If this is left out, it shows
    all."""
    follows: dict[str, list[str]] = {}
    """For a stat, those that a creature's was worked out from, which may include `body`: `{ hp = ["st", "ht"] }`. If
    `add` changes one of them, the creature's own value is left out."""
    creatures: dict[str, dict[str, bool | int | str | list[str]]] = {}
    """Each creature's stats, as `add` takes them. It may also have a `body`, and a `note` of what the sheet cannot
    hold."""


class ValueSpec(Struct, frozen=True):
    """Where a record has a stat, or a score that only these formulas use."""

    at: list[Phrase] = []
    """The paths to it, which are tried in order and before the stat's labels."""
    otherwise: Formula | None = None
    """A formula of the numbers above it, for a record that has none. If one of those is missing too, it gives
    nothing."""
    bonus: bool = False
    """Whether it may have a sign or be a formula, and is 0 if it is missing."""
    expected: bool = False
    """Whether the referee is told of a record that lacks it."""


class QualifierSpec(Struct, frozen=True):
    """A word in a printed list that `moves` some of the list from one stat to another."""

    moves: dict[str, str]
    """For each stat whose list may have the word, the stat that takes the qualified part."""
    usually: list[str] = []
    """The words that it is taken to qualify, where a list has others before them with no semicolon."""
    exceptions: str | None = None
    """A stat that takes any of its own choices from the qualifier, such as `silvered`."""


class ReadingSpec(Struct, frozen=True):
    """How stat blocks and records of JSON or YAML are read, beyond the labels that the stats have."""

    values: dict[str, list[Phrase] | ValueSpec] = {}
    """Where each stat is, as a list of paths or as a table. Any other name is a score for the formulas below it, and
    `creature` is where a record names the creature that it is based on."""
    qualifiers: dict[str, QualifierSpec] = {}
    """The words that qualify a list, such as `nonmagical`."""
    traits: dict[str, list[Phrase]] = {}
    """For each trait's title, the phrases that its text may have. `{stat}` takes a number or words from there,
    `{stat=value}` gives that value, and a last `...` stands for the rest. The referee is told what else the trait
    says."""
    traits_at: list[Phrase] = []
    """The paths to a record's traits."""
    trait_text_at: list[Phrase] = []
    """The paths to the text within a trait."""
    unread: dict[str, list[Phrase]] = {}
    """For each thing that may change a record's stats and is not read, such as `active-effects`, the paths to it. The
    referee is told of what is found there."""
    spellings: dict[str, Phrase] = {}
    """Other words, each with the game's own word for it."""
    filler: list[str] = []
    """Words that add nothing to a list or a trait, so that the referee is not told of them."""


class Definition(Struct, frozen=True):
    """The top of the file. In TOML, its plain keys must come before the first `[table]`."""

    language: int
    """The version of the language that the file is written in, which is 2 for a new file."""
    name: str
    """The game's short name."""
    title: Phrase = ""
    """Its line in `wounds games`."""
    rules: dict[str, RuleSpec] = {}
    """The rulebook. An id is capitals and a number, and `G` is taken. Keep the ids from one version of a file to the
    next, since the dice depend on them."""
    bodies: dict[str, BodySpec] = {}
    """The first is everyone's, unless `add --body` gives another. Without any, there is one location, `body`, which
    sentences never mention."""
    actions: dict[str, ActionSpec] = {}
    """The game's commands."""
    source: Text | None = None
    """Credit and licence, which `wounds rules` prints."""
    turn: Phrase = "5s"
    """The length of a turn."""
    example: Phrase | None = None
    """Options for an example of `add`, which the help shows."""
    needs: list[NeedSpec] = []
    """What every sheet must satisfy."""
    settings: dict[str, SettingSpec] = {}
    """The game's own house rules, which formulas read by name."""
    lists: dict[str, list[str]] = {}
    """Lists of words, each with a name that `choices` can give."""
    stats: dict[str, StatSpec] = {}
    """The sheet. Each stat is also a column of a roster."""
    derived: dict[str, Formula] = {}
    """Formulas with names, each of which may use those above it. One is worked out wherever it is used, and may read
    whatever can be read there. The status lists those that need only the sheet."""
    pools: dict[str, PoolSpec] = {}
    """The character's pools."""
    states: dict[str, StateSpec] = {}
    """The character's states."""
    location: EachLocation = EachLocation()
    """The pools, levels, states and memory of each location."""
    checks: dict[str, CheckSpec] = {}
    """The checks that a `roll` can make."""
    tables: dict[str, TableSpec] = {}
    """The tables that a step can `draw` from."""
    routines: dict[str, list[StepSpec] | RoutineSpec] = {}
    """Steps that `do` runs. A plain list of steps shares its caller's names."""
    deaths: dict[str, Phrase] = {}
    """Each cause of death, with the words that follow "dies of"."""
    examples: list[ExampleSpec] = []
    """The game's own tests."""
    memory: dict[str, Kept | MemorySpec] = {}
    """What the rules keep track of for the character, each as its type or as a table."""
    lookups: dict[str, dict[str, Formula | dict[str, Formula]]] = {}
    """Tables of values by one word or two, which a formula calls as functions."""
    rests: dict[str, RestSpec] = {}
    """The lengths of rest that have names."""
    blows_break_rest: bool = True
    """Whether a blow that lowers any pool sets the count of rest back to 0."""
    mooks: FatalSpec | None = None
    """When a mook dies."""
    fatal: dict[str, FatalSpec] = {}
    """When anyone dies, as any number of ways with names."""
    initiative: Formula | None = None
    """The dice and bonus that `fight` rolls for one who is given no number."""
    one_roll: bool = False
    """Whether the targets of one blow share one roll of its damage."""
    effects: EffectsSpec = EffectsSpec()
    """Who can be given an effect, and how one is held."""
    leaves_out: list[Phrase] = []
    """What the game's source has and this file does not, which `wounds rules` prints."""
    forgets: list[str] = []
    """Stats, pools and states of an earlier version of the file, which `games use` drops from whoever has them."""
    bestiary: BestiarySpec = BestiarySpec()
    """The game's creatures."""
    reading: ReadingSpec = ReadingSpec()
    """How its stat blocks and records are read."""
    extends: str | None = None  # these two are used up as a new file is read, so a stored game has neither
    """A shipped game to start from, so that this file holds only what differs."""
    removes: list[str] = []
    """Keys of that game to take out first, such as `["actions.repair"]`."""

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
    OptionSpec: {"says"},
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
