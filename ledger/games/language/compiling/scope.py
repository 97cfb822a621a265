"""What each name in a formula means, and where in the file it may be used."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from ledger.errors import Invalid
from ledger.games.language import schema
from ledger.games.language.effects import NOTHING, SHEET, Effects, PoolName, can, opposite, union
from ledger.games.language.play import Book, Frame, house_rules
from ledger.games.language.play.frame import NO_DICE, Evaluate, Thrown
from ledger.games.language.play.state import Sheet
from ledger.games.language.schema import in_formulas
from ledger.model import limits, names
from ledger.model.bodies import KNOWN_LOCATIONS, Kind
from ledger.model.notation import parse_dice

Type: TypeAlias = Literal["number", "flag", "dice", "word", "words", "roll"]
BLANK: dict[Type, Any] = {"number": 0, "flag": False, "dice": NO_DICE, "word": "", "words": (), "roll": Thrown()}


class Term(NamedTuple):
    """A compiled formula, or a part of one."""

    evaluate: Evaluate
    type: Type
    choices: Collection[str] = ()  # the words that it can be or, for a roll, the levels of its check
    name: str = ""  # for a variable, such as a roll


class Access(IntEnum):
    """How much a formula may read. Each includes those before it."""

    SHEET = 0  # stats and settings
    STATE = 1  # pools and states too
    STEPS = 2  # it may also roll dice


def _by_spelling(listed: Iterable[str]) -> dict[str, str]:
    return {in_formulas(name): name for name in listed}


class Glossary:
    """The names that a file defines. Each dict leads from a formula's spelling to the file's, which has dashes."""

    def __init__(self, book: Book) -> None:
        file, local = book.definition, book.definition.location
        self.book = book
        self.stats, self.derived = _by_spelling(file.stats), _by_spelling(file.derived)
        self.pools, self.local_pools = _by_spelling(file.pools), _by_spelling(local.pools)
        self.states, self.local_states = _by_spelling(file.states), _by_spelling(local.levels | local.states)
        self.local_names = [f"here.{name}" for name in (*self.local_pools, *self.local_states)]
        self.penalties = _by_spelling(name for state in file.every_state.values() for name in state.penalties)
        places = [*KNOWN_LOCATIONS, *(name for body in file.bodies.values() for name in body.locations)]
        self.words_of_at = sorted({*get_args(Kind), *places, *(word for name in places for word in name.split("-"))})
        self.terms = 0  # how many have been compiled so far

    def count_term(self) -> None:
        self.terms += 1
        if self.terms > limits.GAME_TERMS:
            raise Invalid(f"a game can have {limits.GAME_TERMS:,} terms and steps, counting each use of a named one")


@dataclass
class Findings:
    """What compiling some formulas or steps has found out about them."""

    effects: Effects = NOTHING
    raised_by: Effects = NOTHING  # the changes that can make a formula larger, or true
    rolls: dict[str, str] = field(default_factory=dict)  # for each named roll, what a sentence calls it
    reads_total: set[str] = field(default_factory=set)  # the rolls whose number is read, and not just their level
    reads_faces: set[str] = field(default_factory=set)  # the rolls whose single dice are read, by `faces(...)`
    throws_dice: bool = False  # whether a formula rolls dice itself, as `1d6 + 2` does


@dataclass
class Scope:
    """What a formula may use at one place in the file. Copies share `variables` and `found`."""

    glossary: Glossary
    access: Access
    here: bool = False  # whether there is a current location
    medic: bool = False  # whether there is a medic
    looping: bool = False  # within any(...), all(...), count(...) or sum(...)
    in_an_example: bool = False
    depth: int = 0
    derived_before: str | None = None  # the derived value being compiled, which may use only those above it
    variables: dict[str, Term] = field(default_factory=dict)
    found: Findings = field(default_factory=Findings)
    sign: int = 1  # as the current term grows, the whole formula grows (1), shrinks (-1), or may do either (0)

    @property
    def file(self) -> schema.Definition:
        return self.glossary.book.definition

    def signed(self, sign: int) -> "Scope":
        """Return the scope of an operand, given how the current term moves as that operand grows."""
        return replace(self, sign=self.sign * sign)

    def read(self, *things: PoolName | str) -> None:
        """Note that the current term reads these pools or states, and grows as they rise or begin."""
        rises = union(can("raises" if isinstance(it, PoolName) else "enters", it) for it in things)
        self.found.effects |= can("reads", *things)
        self.found.raised_by |= {1: rises, -1: opposite(rises), 0: rises | opposite(rises)}[self.sign]

    def deeper(self, **changes: Any) -> "Scope":
        self.glossary.count_term()
        if self.depth >= limits.NESTING:
            raise Invalid("it is nested too deeply")
        return replace(self, depth=self.depth + 1, **changes)

    def define(self, name: str, type: Type, choices: Collection[str] = ()) -> None:
        """Define a variable, or define it again with the same type. It reads as `BLANK` until a step has set it."""
        earlier = self.variables.get(name)
        if not earlier and name in self.taken():
            raise Invalid(f"{name!r} is the name of something else already")
        if earlier and earlier.type != type:
            raise Invalid(f"{name!r} is {A_VALUE[earlier.type]} elsewhere, and here {A_VALUE[type]}")
        blank, before = BLANK[type], earlier.choices if earlier else choices
        # A word with no choices can be any word, so choices are kept only if both definitions have some.
        either = [*before, *choices] if (before and choices) or type == "roll" else ()
        self.variables[name] = Term(lambda frame: frame.values.get(name, blank), type, either, name)

    def taken(self) -> list[str]:
        it = self.glossary
        return [*self.variables, *it.pools, *it.states, *it.stats, *it.derived, *it.book.usual_rules.own, *BUILT_IN]

    def require(self, access: Access, name: str) -> None:
        if self.access < access:
            what = "only stats and settings can be read" if self.access == Access.SHEET else "no dice can be rolled"
            raise Invalid(f"{name} cannot be used here, where {what}")

    def require_here(self, name: str) -> None:
        if not self.here:
            raise Invalid(f"{name} needs a location, and there is none here: use any(...), sum(...) or `each`")

    def pool(self, owner: str | None, name: str) -> PoolName | None:
        """Return the pool that a name means, or None if the character or `here` has no such pool."""
        pools = {None: self.glossary.pools, "here": self.glossary.local_pools}.get(owner, {})
        if name not in pools:
            return None
        if owner:
            self.require_here(f"here.{name}")
        return PoolName(pools[name], owner is not None)

    def named(self, owner: str | None, name: str) -> Term:
        """Compile `name` or `owner.name`, unless it is a derived value."""
        it = self.glossary
        if owner is None and name in self.variables:
            if name == "wound":  # the size of the wound that is tended, which is as secret as a stat
                self.read(SHEET)
            return self.variables[name]
        if pool := self.pool(owner, name):
            advice = f" (the stat is sheet.{name})" if name in it.stats else ""
            self.require(Access.STATE, f"the pool {name}{advice}")
            self.read(pool)
            return Term(lambda frame: frame.who.pool(frame.here if owner else None, pool.name), "number")
        if owner == "here":
            return self._of_the_location(name)
        if owner == "medic" and not self.medic:
            raise Invalid("there is no medic here: only an action with `medic` has one")
        if name in it.stats and owner in (None, "sheet", "medic"):
            return self._stat(it.stats[name], of_medic=owner == "medic")
        if owner is not None:
            raise unknown(f"{owner}.{name}", [f"{each}.{stat}" for each in ("sheet", "medic") for stat in it.stats])
        if state := it.states.get(name):
            return self._flag(name, lambda frame: frame.who.held(None, state) is not None, state)
        if setting := it.book.usual_rules.own.get(name):
            return _setting(name, setting)
        if name in _FLAGS:
            causes = [state for state, spec in self.file.every_state.items() if spec.unconscious or getattr(spec, name)]
            return self._flag(name, _FLAGS[name], name, *causes)
        if name in _CONSTANTS:
            self.read(SHEET)
            return _CONSTANTS[name]
        raise unknown(name, [*self.taken(), *it.local_names])

    def _flag(self, name: str, holds: Evaluate, *states: str) -> Term:
        self.require(Access.STATE, name)
        self.read(*states)
        return Term(holds, "flag")

    def _of_the_location(self, name: str) -> Term:
        self.require_here(f"here.{name}")
        if (state := self.glossary.local_states.get(name)) is None:
            raise unknown(f"here.{name}", self.glossary.local_names)
        if state == next(iter(self.file.location.levels), None):  # the unhurt level is never stored
            return self._flag(name, lambda frame: frame.here not in frame.who.levels, state)
        return self._flag(name, lambda frame: frame.who.held(frame.here, state) is not None, state)

    def _stat(self, name: str, *, of_medic: bool) -> Term:
        self.read(SHEET)
        stat = self.file.stats[name]
        kind, blank = stat.formula_type, BLANK[stat.formula_type]

        def given(frame: Frame) -> Any:  # None if it is missing, or of the type that an earlier file gave it
            value = sheet_of(frame, of_medic).stats.get(name)
            return value if type(value) is STORED_AS[kind] or (stat.per_location and isinstance(value, dict)) else None

        if stat.per_location:
            self.require_here(in_formulas(name))
            return Term(lambda frame: it.get(frame.here, 0) if isinstance(it := given(frame), dict) else 0, "number")
        if stat.type == "dice":
            return Term(lambda frame: parse_dice(text) if (text := given(frame)) else blank, "dice")
        return Term(lambda frame: given(frame) or blank, kind, stat.choices)


def sheet_of(frame: Frame, of_medic: bool) -> Sheet:
    return (frame.medic if of_medic and frame.medic else frame.who).sheet


def unknown(name: str, choices: Collection[str]) -> Invalid:
    return Invalid(f"{name[:80]!r} is not a name that is known here{names.hint(name[:80], choices)}")


def _setting(name: str, usual: house_rules.OwnSetting) -> Term:
    def value(frame: Frame) -> Any:
        found = frame.rules.own.get(name, usual)
        return house_rules.formula_value(usual.kind, found.value if found.kind == usual.kind else usual.value)

    return Term(value, "number" if usual.kind == "time" else usual.kind)


A_VALUE: dict[Type, str] = {
    "number": "a number",
    "flag": "true or false",
    "dice": "dice",
    "word": "a word",
    "words": "a list of words",
    "roll": "a roll",
}
STORED_AS: dict[Type, type] = {"number": int, "flag": bool, "dice": str, "word": str, "words": list}
_FLAGS: dict[str, Evaluate] = {
    "unconscious": lambda frame: any(it.unconscious for it in frame.who.states.values()),
    "incapacitated": lambda frame: any(it.unconscious or it.incapacitated for it in frame.who.states.values()),
}
_CONSTANTS = {
    "true": Term(lambda frame: True, "flag"),
    "false": Term(lambda frame: False, "flag"),
    "mook": Term(lambda frame: frame.who.sheet.mook, "flag"),
    "npc": Term(lambda frame: frame.who.sheet.npc, "flag"),
    "turn": Term(lambda frame: frame.rules.turn, "number"),
}
_UNITS = [f"{unit}{plural}" for unit in ("second", "minute", "hour", "day", "turn") for plural in ("", "s")]
BUILT_IN = dict.fromkeys([*_FLAGS, *_CONSTANTS, "here", "medic", "sheet", "penalties", *_UNITS])
