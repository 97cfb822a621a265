"""What each name in a formula means, and where in the file it may be used."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from ledger.errors import Invalid
from ledger.games.language import schema
from ledger.games.language.compiling.faults import Faults, FollowsFromAnother, TooLarge
from ledger.games.language.compiling.terms import A_VALUE, BLANK, STORED_AS, Term, Type, type_of, unknown
from ledger.games.language.impacts import NOTHING, REST, SHEET, Impacts, PoolName, can, opposite, union
from ledger.games.language.play import Book, Frame, house_rules
from ledger.games.language.play.book import Remark
from ledger.games.language.play.frame import Evaluate, as_read
from ledger.games.language.play.state import Sheet
from ledger.games.language.schema import in_formulas
from ledger.model import limits
from ledger.model.bodies import KNOWN_LOCATIONS, Kind
from ledger.model.notation import parse_dice


class Access(IntEnum):
    """How much a formula may read. Each includes those before it."""

    SHEET = 0  # stats and settings
    STATE = 1  # pools and states too
    STEPS = 2  # it may also roll dice


def _by_spelling(listed: Iterable[str]) -> dict[str, str]:
    return {in_formulas(name): name for name in listed}


class Glossary:
    """The names that a file defines. Each dict leads from a formula's spelling to the file's, which has dashes."""

    def __init__(self, book: Book, faults: Faults) -> None:
        file, local = book.definition, book.definition.location
        self.book, self.faults = book, faults
        self.stats, self.derived = _by_spelling(file.stats), _by_spelling(file.derived)
        self.pools, self.local_pools = _by_spelling(file.pools), _by_spelling(local.pools)
        self.states, self.local_states = _by_spelling(file.states), _by_spelling(local.levels | local.states)
        self.memory, self.local_memory = _by_spelling(file.memory), _by_spelling(local.memory)
        self.lookups = _by_spelling(file.lookups)
        self.local_names = [f"here.{name}" for name in (*self.local_pools, *self.local_states, *self.local_memory)]
        self.penalties = _by_spelling(name for state in file.every_state.values() for name in state.penalties)
        places = [*KNOWN_LOCATIONS, *(name for body in file.bodies.values() for name in body.locations)]
        self.words_of_at = sorted({*get_args(Kind), *places, *(word for name in places for word in name.split("-"))})
        self.terms = 0  # how many have been compiled so far
        self.at_fault: set[str] = set()  # the names whose definitions have a fault, so that their uses are not blamed

    def count_term(self) -> None:
        self.terms += 1
        if self.terms > limits.GAME_TERMS:
            raise TooLarge(f"a game can have {limits.GAME_TERMS:,} terms and steps, counting each use of a named one")


@dataclass
class Findings:
    """What compiling some formulas or steps has found out about them."""

    impacts: Impacts = NOTHING
    raised_by: Impacts = NOTHING  # the changes that can make a formula larger, or true
    rolls: dict[str, str] = field(default_factory=dict)  # for each named roll, what a sentence calls it
    reads_total: set[str] = field(default_factory=set)  # the rolls whose number is read, and not just their level
    reads_faces: set[str] = field(default_factory=set)  # the rolls whose single dice are read, by `faces(...)`
    throws: int = 0  # how often a formula rolls dice itself, as `1d6 + 2` does
    of_the_medic: set[str] = field(default_factory=set)  # the medic's penalties that are read
    has_parts: bool = False  # whether a step goes over the parts of a blow
    thrown: set[str] = field(default_factory=set)  # the variables whose dice are rolled in that way


class Scope(msgspec.Struct):  # each term copies it, which is far quicker for a struct than for a dataclass
    """What a formula may use at one place in the file. Copies share `variables` and `found`."""

    glossary: Glossary
    access: Access
    here: bool = False  # whether there is a current location
    medic: bool = False  # whether there is a medic
    looping: bool = False  # within any(...), all(...), count(...) or sum(...)
    in_an_example: bool = False
    in_an_action: bool = False  # within an action's steps, which alone can ask how old a state is
    in_hand: frozenset[str] = frozenset()  # the states of which one instance is meant here
    within: tuple[tuple[str, str], ...] = ()  # the routines and tables whose steps are being compiled
    key: str = ""  # that of the formula being compiled
    depth: int = 0
    derived_before: str | None = None  # the derived value being compiled, which may use only those above it
    variables: dict[str, Term] = {}
    found: Findings = msgspec.field(default_factory=Findings)
    sign: int = 1  # as the current term grows, the whole formula grows (1), shrinks (-1), or may do either (0)

    @property
    def file(self) -> schema.Definition:
        return self.glossary.book.definition

    @property
    def is_version_1(self) -> bool:
        return self.file.language == 1

    def require_version_2(self, what: str) -> None:
        if self.is_version_1:
            raise Invalid(f"{what} needs `language = 2` at the top of the file")

    def remark(self, text: str, *, is_a_fault: bool = False) -> None:
        self.glossary.book.remarks.append(Remark(self.key, text, is_a_fault))

    def signed(self, sign: int) -> "Scope":
        """Return the scope of an operand, given how the current term moves as that operand grows."""
        return replace(self, sign=self.sign * sign)

    def read(self, *things: PoolName | str) -> None:
        """Note that the current term reads these pools or states, and grows as they rise or begin."""
        rises = union(can("raises" if isinstance(it, PoolName) else "enters", it) for it in things)
        self.found.impacts |= can("reads", *things)
        self.found.raised_by |= {1: rises, -1: opposite(rises), 0: rises | opposite(rises)}[self.sign]

    def deeper(self, **changes: Any) -> "Scope":
        self.glossary.count_term()
        if self.depth >= limits.NESTING:
            raise Invalid("it is nested too deeply")
        return replace(self, depth=self.depth + 1, **changes)

    def define(self, name: str, type: Type, choices: Collection[str] = (), stands_for: str = "") -> None:
        """Define a variable, or define it again with the same type. It reads as `BLANK` until a step has set it.

        One that `stands_for` a roll of another name counts as that roll in the findings.
        """
        earlier = self.variables.get(name)
        if not earlier and (what := self.taken().get(name)):
            raise Invalid(f"{name!r} is {what} already: choose another name")
        if earlier and earlier.type != type:
            raise Invalid(f"{name!r} is {A_VALUE[earlier.type]} elsewhere, and here {A_VALUE[type]}")
        blank, before = BLANK[type], earlier.choices if earlier else choices
        # A word with no choices can be any word, so choices are kept only if both definitions have some.
        either = [*before, *choices] if (before and choices) or type == "roll" else ()
        self.variables[name] = Term(lambda frame: frame.values.get(name, blank), type, either, stands_for or name)

    def taken(self) -> dict[str, str]:
        """Return each name that a formula can read here, with what it is in words."""
        it = self.glossary
        kinds: dict[str, Iterable[str]] = {
            "a variable": self.variables, "a stat": it.stats, "a pool": it.pools, "a state": it.states,
            "a derived value": it.derived, "a setting": it.book.usual_rules.own, "a part of the memory": it.memory,
        }  # fmt: skip
        return {name: what for what, listed in kinds.items() for name in listed} | BUILT_IN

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

    def memory(self, owner: str | None, name: str) -> PoolName | None:
        """Return the part of the memory that a name means, or None."""
        found = {None: self.glossary.memory, "here": self.glossary.local_memory}.get(owner, {}).get(name)
        if found and owner:
            self.require_here(f"here.{name}")
        return PoolName(found, owner is not None) if found else None

    def state(self, node: ast.expr) -> tuple[str, bool] | None:
        """Return the state or level that a node such as `here.torn` names, and whether it is a location's."""
        match node:
            case ast.Name(name) if name in self.glossary.states and name not in self.variables:
                return self.glossary.states[name], False
            case ast.Attribute(ast.Name("here"), name) if name in self.glossary.local_states:
                return self.glossary.local_states[name], True
        return None

    def require_one(self, state: str, what: str) -> None:
        """Refuse to read or change a state that is held several times, unless one instance is meant here."""
        if self.file.every_state[state].several and state not in self.in_hand:
            ways = "any(...), count(...), sum(...), most(...), `each` or `first`"
            raise Invalid(f"{state} can be held several times, so {what} needs one of {ways} around it")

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
        if memory := self.memory(owner, name):
            return self._remembered(memory)
        if owner == "here":
            return self._of_the_location(name)
        if owner == "medic" and not self.medic:
            raise Invalid("there is no medic here: only an action with `medic` has one")
        if owner == "medic" and name in it.pools and name not in it.stats and not self.is_version_1:
            self.read(SHEET)
            return Term(lambda frame: (frame.medic or frame.who).pool(None, it.pools[name]), "number")
        if name in it.stats and owner in (None, "sheet", "medic"):
            return self._stat(it.stats[name], of_medic=owner == "medic")
        if owner == "medic" and name in ("mook", "npc"):
            self.read(SHEET)
            return Term(lambda frame: getattr(sheet_of(frame, of_medic=True), name), "flag")
        if owner is not None:
            raise unknown(f"{owner}.{name}", [f"{each}.{stat}" for each in ("sheet", "medic") for stat in it.stats])
        if name not in _FLAGS and (state := it.states.get(name)):
            return self._is_held(name, state, local=False)
        if setting := it.book.usual_rules.own.get(name):
            return _setting(name, setting)
        if name in _FLAGS:
            causes = [state for state, spec in self.file.every_state.items() if spec.unconscious or getattr(spec, name)]
            return self._flag(name, _FLAGS[name], name, *causes)
        if name in _CONSTANTS:
            self.read(SHEET)
            return _CONSTANTS[name]
        if name in _SINCE_VERSION_2 and not self.is_version_1:
            term, access, reads = _SINCE_VERSION_2[name]
            self.require(access, name)
            self.read(reads)
            return term
        if name == "here" and not self.is_version_1:
            self.require_here(name)
            return Term(lambda frame: frame.here or "", "word", it.words_of_at, name)
        if name in _AFTER_THE_DOT:
            raise Invalid(f"{name} needs a dot and a name after it, as in {name}.{_AFTER_THE_DOT[name]}")
        if name in it.at_fault:
            raise FollowsFromAnother
        raise unknown(name, [*self.taken(), *it.local_names])

    def _remembered(self, memory: PoolName) -> Term:
        self.require(Access.STATE, memory.name)
        self.read(memory)
        (name, local), kind = memory, memory_spec(self.file, memory).type
        return Term(lambda frame: as_read(kind, frame.who.recall(frame.here if local else None, name)), type_of(kind))

    def _is_held(self, name: str, state: str, *, local: bool) -> Term:
        if self.file.every_state[state].several:
            return self._flag(
                name, lambda frame: bool(frame.who.instances(frame.here if local else None, state)), state
            )
        return self._flag(name, lambda frame: frame.who.held(frame.here if local else None, state) is not None, state)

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
        return self._is_held(name, state, local=True)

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
            return Term(lambda frame: parse_dice(text) if (text := given(frame)) else blank, "dice", name=name)
        return Term(lambda frame: given(frame) or blank, kind, stat.choices)


def memory_spec(file: schema.Definition, name: PoolName) -> schema.MemorySpec:
    written = (file.location if name.local else file).memory[name.name]
    return written if isinstance(written, schema.MemorySpec) else schema.MemorySpec(written)


def sheet_of(frame: Frame, of_medic: bool) -> Sheet:
    return (frame.medic if of_medic and frame.medic else frame.who).sheet


def _setting(name: str, usual: house_rules.OwnSetting) -> Term:
    def value(frame: Frame) -> Any:
        found = frame.rules.own.get(name, usual)
        return house_rules.formula_value(usual.kind, found.value if found.kind == usual.kind else usual.value)

    return Term(value, "number" if usual.kind == "time" else usual.kind)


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
# A file may use these names for things of its own, which then come first.
_SINCE_VERSION_2 = {
    "ally": (Term(lambda frame: frame.who.sheet.npc and frame.who.sheet.watched, "flag"), Access.SHEET, SHEET),
    "in_order": (Term(lambda frame: frame.who.in_order, "flag"), Access.STATE, SHEET),
    "resting": (Term(lambda frame: bool(frame.who.rest.rate), "flag"), Access.STATE, REST),
    "rest_count": (Term(lambda frame: frame.who.rest.at(frame.now), "number"), Access.STATE, REST),
}
_AFTER_THE_DOT = {"here": "hp", "medic": "first_aid", "sheet": "hp", "penalties": "skill"}
_UNITS = [f"{unit}{plural}" for unit in ("second", "minute", "hour", "day", "turn") for plural in ("", "s")]
BUILT_IN = dict.fromkeys([*_FLAGS, *_CONSTANTS, "here", "medic", "sheet", "penalties"], "a word that formulas use")
BUILT_IN |= dict.fromkeys(_UNITS, "a unit of time")
