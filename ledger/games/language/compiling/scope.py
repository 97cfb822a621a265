"""What each name in a formula means, and where in the file it may be used."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal, NamedTuple, TypeAlias

from ledger.errors import Invalid
from ledger.games.language import schema
from ledger.games.language.effects import NOTHING, Effects, PoolName
from ledger.games.language.play import Book, Frame, house_rules
from ledger.games.language.play.frame import NO_DICE, Evaluate, Thrown
from ledger.games.language.play.state import Sheet
from ledger.games.language.schema import in_formulas
from ledger.model import limits, names
from ledger.model.dice import parse_dice

Type: TypeAlias = Literal["number", "flag", "dice", "word", "words", "roll"]
BLANK: dict[Type, Any] = {"number": 0, "flag": False, "dice": NO_DICE, "word": "", "words": (), "roll": Thrown()}


class Term(NamedTuple):
    """A compiled formula. `choices` are the words that it can be, or a check's levels; `name` is a roll's."""

    evaluate: Evaluate
    type: Type
    choices: Collection[str] = ()
    name: str = ""


class Access(IntEnum):
    """How much a formula may read. Each includes those before it."""

    SHEET = 0  # stats and settings
    STATE = 1  # pools and states too
    STEPS = 2  # it may also roll dice


@dataclass
class Glossary:
    """The names that a file defines, as formulas write them, and how many `terms` have been compiled so far."""

    book: Book
    stats: dict[str, str]
    derived: dict[str, str]
    pools: dict[str, str]
    states: dict[str, str]
    local_pools: dict[str, str]
    local_states: dict[str, str]
    penalties: dict[str, str]
    places: Collection[str]  # the words that `at` knows
    terms: int = 0

    def spend(self) -> None:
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
    reads_faces: set[str] = field(default_factory=set)  # and those whose single dice are
    throws_dice: bool = False  # within a formula


@dataclass
class Scope:
    """Where a formula stands. Copies share `variables` and `found`.

    `sign` is 1 if the formula grows with the term that is being compiled, -1 if it shrinks, and 0 if it may do either.
    """

    glossary: Glossary
    access: Access
    here: bool = False
    medic: bool = False
    looping: bool = False
    in_an_example: bool = False
    depth: int = 0
    derived_before: str | None = None  # a derived value may use only those above it
    variables: dict[str, Term] = field(default_factory=dict)
    found: Findings = field(default_factory=Findings)
    sign: int = 1

    def times(self, sign: int) -> "Scope":
        return replace(self, sign=self.sign * sign)

    def read(self, *things: PoolName | str) -> None:
        """Note that a term grows with these pools or states."""
        pools = frozenset(it for it in things if isinstance(it, PoolName))
        rises = Effects(raises=pools, enters=frozenset(it for it in things if isinstance(it, str)))
        self.found.effects |= Effects(reads=frozenset(things))
        self.found.raised_by |= {1: rises, -1: ~rises, 0: rises | ~rises}[self.sign]

    def deeper(self, **changes: Any) -> "Scope":
        self.glossary.spend()
        if self.depth >= limits.NESTING:
            raise Invalid("it is nested too deeply")
        return replace(self, depth=self.depth + 1, **changes)

    def define(self, name: str, type: Type, choices: Collection[str] = ()) -> None:
        """Give steps a name of their own. It is blank until a step has set it."""
        if name not in self.variables and name in self.taken():
            raise Invalid(f"{name!r} is the name of something else already")
        if name in self.variables and self.variables[name].type != type:
            raise Invalid(f"{name!r} is {A_VALUE[self.variables[name].type]} elsewhere, and here {A_VALUE[type]}")
        blank, earlier = BLANK[type], self.variables[name].choices if name in self.variables else choices
        either = [*earlier, *choices] if (earlier and choices) or type == "roll" else ()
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
        if owner not in (None, "here"):
            return None
        if (found := (self.glossary.local_pools if owner else self.glossary.pools).get(name)) is None:
            return None
        if owner:
            self.require_here(f"here.{name}")
        return PoolName(found, owner is not None)

    def named(self, owner: str | None, name: str) -> Term:
        """Compile `name` or `owner.name`, unless it is a derived value."""
        it = self.glossary
        if owner is None and name in self.variables:
            return self.variables[name]
        if pool := self.pool(owner, name):
            self.require(
                Access.STATE, f"the pool {name}" + (f" (the stat is sheet.{name})" if name in it.stats else "")
            )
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
            causes = (
                state
                for state, spec in it.book.definition.every_state.items()
                if spec.unconscious or getattr(spec, name)
            )
            return self._flag(name, _FLAGS[name], name, *causes)
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        raise unknown(name, [*self.taken(), *(f"here.{each}" for each in (*it.local_pools, *it.local_states))])

    def _flag(self, name: str, holds: Evaluate, *states: str) -> Term:
        self.require(Access.STATE, name)
        self.read(*states)
        return Term(holds, "flag")

    def _of_the_location(self, name: str) -> Term:
        it = self.glossary
        self.require_here(f"here.{name}")
        if (state := it.local_states.get(name)) is None:
            raise unknown(f"here.{name}", [f"here.{each}" for each in (*it.local_pools, *it.local_states)])
        if state == next(iter(it.book.definition.location.levels), None):
            return self._flag(name, lambda frame: frame.here not in frame.who.levels, state)
        return self._flag(name, lambda frame: frame.who.held(frame.here, state) is not None, state)

    def _stat(self, name: str, *, of_medic: bool) -> Term:
        stat = self.glossary.book.definition.stats[name]
        kind = in_a_formula(stat)
        blank = BLANK[kind]

        def given(frame: Frame) -> Any:
            value = sheet_of(frame, of_medic).stats.get(name)
            return value if type(value) is STORED_AS[kind] or (stat.per_location and isinstance(value, dict)) else None

        if stat.per_location:
            self.require_here(in_formulas(name))
            return Term(lambda frame: it.get(frame.here, 0) if isinstance(it := given(frame), dict) else 0, "number")
        if stat.type == "dice":
            return Term(lambda frame: parse_dice(text) if (text := given(frame)) else blank, "dice")
        return Term(lambda frame: given(frame) or blank, kind, stat.choices)


def in_a_formula(it: schema.InputSpec) -> Type:
    return "number" if it.type == "decimal" else it.type


def sheet_of(frame: Frame, of_medic: bool) -> Sheet:
    return (frame.medic if of_medic and frame.medic else frame.who).sheet


def unknown(name: str, choices: Collection[str]) -> Invalid:
    return Invalid(f"{name[:80]!r} is not a name that is known here{names.hint(name[:80], choices)}")


def _setting(name: str, usual: house_rules.OwnSetting) -> Term:
    def value(frame: Frame) -> Any:
        found = frame.rules.own.get(name, usual)
        return house_rules.meant(usual.kind, found.value if found.kind == usual.kind else usual.value)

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
