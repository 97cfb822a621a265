"""The `Game` class, which holds all the rules that a campaign is played by."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from ledger.engine.codec import Codec
from ledger.engine.declarations import LAST, Cause, Cited, ExampleLine, Reliance, Rows, Rule, Timed
from ledger.engine.machine import Machine, Move
from ledger.engine.remedies import BetterSpan, Offer
from ledger.engine.telling import Gist, Teller, Telling, Voice
from ledger.engine.vitality import Vitality, Vitals
from ledger.model.character import Character
from ledger.model.commands.base import Command, Role
from ledger.model.commands.corrections import CHANGE_THE_PAST
from ledger.model.commands.fields import name_of
from ledger.model.commands.setup import Init
from ledger.model.commands.wrapped import Act
from ledger.model.description import Description
from ledger.model.events.base import Addressed, Audience, Event, Tone
from ledger.model.events.conditions import Died
from ledger.model.events.timeline import Amended, Inserted, Redone, Retracted, Undone
from ledger.model.facts import UNKNOWN, Ailment, Condition
from ledger.model.house_rules import HouseRules, keys_in
from ledger.model.sheet import Sheet

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Entry = TypeVar("_Entry")
_State = TypeVar("_State", bound=str)


@dataclass(eq=False, repr=False)
class Game:
    """A registry of one game's rules. Rules register through its methods, and the engine and readers look them up.

    A new game starts as `common.extended(...)`, which has what every game shares.
    """

    name: str
    describe: Callable[[Any, Any], Description]  # given the world and a character
    glimpse: Callable[[Any, Any], Description]  # the same, limited to what the players can see of an NPC
    vitality: Vitality = field(default_factory=Vitality)
    sources: str = ""  # where its rules come from
    sheet: type[Sheet] = Sheet
    character: type[Character] = Character
    usual_rules: HouseRules = field(default_factory=HouseRules)  # the house rules of a new campaign
    definition: str | None = None  # the text of its file, unless it is written in Python
    title: str = ""
    no_remedy: str = "no care at hand stops it: it takes a medic, or the referee's `heal`"
    locations: tuple[str, ...] = ()  # those of its own bodies
    measures: tuple[str, ...] = ()  # the fields of `add` that say how much a character can take
    examples: Callable[[], dict[str, list[ExampleLine]]] = dict  # compiled only when they are to be played
    vitals: Vitals = field(default_factory=Vitals)
    # The classes that `describe` and `glimpse` return, for a game that adds fields of its own.
    description: type[Description] = Description
    glimpsed: type[Description] = Description
    presets: dict[str, str] = field(default_factory=dict)  # preset name -> the package that has its TOML file
    order_of_causes: tuple[str, ...] = ()  # if two deaths are due in one second, the cause listed first wins
    # Given the world and a character, returns all that their future depends on apart from the date; or None.
    phase: Callable[[Any, Any], Hashable] = lambda world, character: None
    chapters: str = "G"  # the first letters of its rules' ids, in the rulebook's order

    # Turning commands into events
    handlers: dict[type[Command], Callable[[Any, Any], None]] = field(default_factory=dict)
    preludes: list[Callable[[Any, Any], None]] = field(default_factory=list)  # called before every handler
    resolvers: dict[Role, Callable[[Any, Any, str], str | None]] = field(default_factory=dict)
    suggestions: dict[Role, Callable[[Any], Iterable[str]]] = field(default_factory=dict)
    machines: dict[str, Machine[Any]] = field(default_factory=dict)
    timers: list[Timed] = field(default_factory=list)
    pacers: list[Callable[[Any, Any, bool], None]] = field(default_factory=list)
    consequences: list[Callable[[Any, Any], None]] = field(default_factory=list)
    ailments: dict[str, Ailment] = field(default_factory=dict)
    # Applying and verifying events
    appliers: dict[type[Event], Callable[[Any, Any], None]] = field(default_factory=dict)
    moves: dict[type[Event], Callable[[Any, Any], Move]] = field(default_factory=dict)
    # Explaining events to readers
    rules: dict[str, Rule] = field(default_factory=dict)
    causes: dict[str, Cause] = field(default_factory=dict)
    reliances: list[Reliance] = field(default_factory=list)
    shapers: list[Callable[[Any, Any], Iterable[str]]] = field(default_factory=list)
    offers: list[tuple[int, Offer]] = field(default_factory=list)
    better_spans: list[tuple[int, BetterSpan]] = field(default_factory=list)
    warnings: list[Callable[[Any, Any], tuple[str, str] | None]] = field(default_factory=list)
    tellings: dict[type[Event], Telling] = field(default_factory=dict)
    gists: dict[type[Event], Callable[[Any, Voice], Gist]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<the game {self.name}>"

    def extended(self, name: str, **parts: Any) -> "Game":
        """Return a new game based on this one. Later registrations in either do not affect the other."""
        return replace(self, name=name, **self._registries() | parts)

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        """Roll back everything registered inside the block if it raises."""
        before = self._registries()
        try:
            yield
        except Exception:
            vars(self).update(before)
            raise

    def _registries(self) -> dict[str, Any]:
        return {name: value.copy() for name, value in vars(self).items() if isinstance(value, dict | list)}

    # Registering rules

    def decides(self, *kinds: type[Command], instead: bool = False) -> Callable[[_Function], _Function]:
        """Register the handler of these commands, which records events in the scene or raises `Refused`.

        With `instead`, it replaces a handler that is already registered, such as that of a shared command.
        """

        def enter(handler: _Function) -> _Function:
            for kind in kinds:
                if self.commands.get(name_of(kind), kind) is not kind:
                    raise ValueError(f"there is already a command named `{name_of(kind)}`")
                if kind in self.handlers and not instead:
                    raise ValueError(f"`{name_of(kind)}` is decided by another rule already")
                self.handlers[kind] = handler
            return handler

        return enter

    def resolves(self, role: Role) -> Callable[[_Function], _Function]:
        """Register the resolver for fields of this role. It is given the world, the text and the patient's name."""
        return _entering(self.resolvers, [role])

    def suggests(self, role: Role) -> Callable[[_Function], _Function]:
        """Register the function that lists a field's suggestions for a shell or a form, given the house rules."""
        return _entering(self.suggestions, [role])

    def machine(self, machine: Machine[_State]) -> Machine[_State]:
        """Register a state machine. The clock runs its timers, and `verify` checks the recorded moves against it."""
        _enter_once(self.machines, machine.name, machine, "a machine")
        return machine

    def timed(self, phase: int, *, rank: int = LAST, threat: bool = False) -> Callable[[_Function], _Function]:
        """Register a timer outside any state machine: a function that yields each `Due` of a character.

        It must change nothing itself. Within one second the lower `phase` fires first, and for one character the lower
        `rank`. Set `threat` if it can bring a death nearer: a forecast keeps running while such a timer is pending.
        """

        def enter(timer: _Function) -> _Function:
            self.timers.append(Timed(phase, rank, timer, threat))
            # The order of events must not depend on the order of imports.
            self.timers.sort(key=lambda each: (each.phase, each.rank, each.timer.__qualname__))
            return timer

        return enter

    def paces(self, pacer: _Function) -> _Function:
        """Register a function that starts or pauses a count before time passes. It is told who is active."""
        self.pacers.append(pacer)
        return pacer

    def consequence(self, draw: _Function) -> _Function:
        """Register a function to call after anything has happened to a character."""
        self.consequences.append(draw)
        return draw

    def ailment(self, kind: Ailment) -> Ailment:
        """Register a kind of condition, so that the log needs to store only its name."""
        return _enter_once(self.ailments, kind.name, kind, "a condition")

    def applies(self, *kinds: type[Event]) -> Callable[[_Function], _Function]:
        """Register the function that applies these events to the world. It must run no rules and roll no dice."""
        return _entering(self.appliers, kinds)

    def moved_by(self, *kinds: type[Event]) -> Callable[[_Function], _Function]:
        """Register the function that returns the `Move` that such an event records, given the world just before it."""
        return _entering(self.moves, kinds)

    def rule(
        self,
        id: str,
        title: str,
        text: str,
        *,
        rulings: Mapping[str, str] | None = None,
        table: Rows | Callable[[Any], Rows] = (),
        leads_to: tuple[str, ...] = (),
        roll: str = "The save",
        referees: bool = False,
        instead: bool = False,
    ) -> None:
        """Register a rulebook entry, or with `instead` replace one.

        `text` is what the sources say, and `rulings` fill their gaps. In both, `{key}` stands for the value of that
        house rule. `leads_to` lists the causes of death whose chain of events includes this rule's events. `roll` names
        what its dice are for. `referees` marks a rule whose events are the referee's own decisions.
        """
        if id in self.rules and not instead:
            raise ValueError(f"there is already a rule {id}")
        ruled = {f"{id}.{name}": " ".join(each.split()) for name, each in (rulings or {}).items()}
        rows = table if callable(table) else _fixed(list(table))
        self.rules[id] = Rule(id, title, " ".join(text.split()), ruled, rows, leads_to, roll, referees)

    def can_kill(self, cause: Cause) -> str:
        """Register a cause of death, and return its name. An unregistered cause gets the defaults of `Cause`."""
        return _enter_once(self.causes, cause.name, cause, "a cause of death").name

    def relied_on(self, ruling: str, *house_rules: str) -> Callable[[_Function], _Function]:
        """Register a test of whether an event that led to a death depended on this ruling and these house rules."""

        def enter(test: _Function) -> _Function:
            self.reliances.append(Reliance(ruling, house_rules, test))
            return test

        return enter

    def shaped_by(self, keys: _Function) -> _Function:
        """Register a function that names the house rules that affected an event, given the event and the rules."""
        self.shapers.append(keys)
        return keys

    def remedy(self, *, rank: int = LAST) -> Callable[[_Function], _Function]:
        """Register a function that yields each `Remedy` that fits a `Case`. A lower `rank` is tried first."""
        return _ranking(self.offers, rank)

    def better_span(self, *, rank: int) -> Callable[[_Function], _Function]:
        """Register a `BetterSpan`: another way to spend time, which the autopsy tries on the spans before a death."""
        return _ranking(self.better_spans, rank)

    def warns(self, warn: _Function) -> _Function:
        """Register a function that compares a character before and after a write, and may return (cause, warning)."""
        self.warnings.append(warn)
        return warn

    def tells(
        self,
        kind: type[Event],
        tone: Tone = "plain",
        audience: Audience = "referee",
        *,
        brief: Callable[[Any, Voice], str | None] | None = None,
        of_an_npc: Teller | None = None,
    ) -> Callable[[_Function], _Function]:
        """Register the function that writes an event's full sentence, with arithmetic, given the event and a `Voice`.

        `brief` writes the short version to read aloud. `of_an_npc` writes what players are told if it is about an NPC.
        """

        def enter(full: _Function) -> _Function:
            self.tellings[kind] = Telling(full, tone, audience, brief, of_an_npc)
            return full

        return enter

    def sums_up(self, *kinds: type[Event]) -> Callable[[_Function], _Function]:
        """Register the function that returns the `Gist` of these events, for summaries."""
        return _entering(self.gists, kinds)

    # Looking things up

    @property
    def commands(self) -> dict[str, type[Command]]:
        """Every command, by the name that it is typed with."""
        kinds: list[type[Command]] = [*self.handlers, *CHANGE_THE_PAST]
        return {name_of(kind): kind for kind in kinds}

    @property
    def story_commands(self) -> dict[str, type[Command]]:
        """The commands that are allowed anywhere in the story, and so can be inserted into its past."""
        return {name_of(kind): kind for kind in self.handlers if kind is not Init}

    @cached_property
    def codec(self) -> Codec:
        """The decoder of this game's commands, events and state. Installed plug-ins do not affect it."""
        own = [kind for kind in self.commands.values() if not (kind.from_plugin or kind.from_file)]
        own += [Act] if self.definition else []
        return Codec(
            own, [*self.appliers, Undone, Redone, Amended, Inserted, Retracted], self.sheet, type(self.usual_rules)
        )

    def rule_of(self, id: str) -> Rule:
        """Return the rule with this id, or a placeholder if it is unknown, as when its plug-in is missing."""
        return self.rules.get(id) or Rule(id, "not installed", "", {}, _fixed(()), (), "The save", False)

    def cause(self, name: str) -> Cause:
        if name == UNKNOWN:
            return Cause(name, no_remedy="let time pass, and the forecast will see further")
        return self.causes.get(name) or Cause(name)

    def rank_of(self, cause: str) -> int:
        return self.order_of_causes.index(cause) if cause in self.order_of_causes else LAST

    def kind_of(self, condition: Condition) -> Ailment:
        # The file may come from a later release, with a built-in condition that this one does not know.
        known = condition.ailment or self.ailments.get(condition.name)
        return known or Ailment(condition.name, condition.rule, "signs unknown")

    def move_of(self, world: Any, event: Event) -> Move | None:
        """Return the move that an event records, if it records one. `world` is as it was just before the event."""
        found = self.moves.get(type(event))
        return found(world, event) if found else None

    def telling(self, event: Event) -> Telling:
        """Return the ways to tell an event. One that is `Addressed` has its own tone and audience."""
        usual = self.tellings[type(event)]
        if not isinstance(event, Addressed):
            return usual
        return usual._replace(tone=event.tone, audience=event.audience)

    def gist(self, event: Event) -> Gist:
        found = self.gists.get(type(event))
        return found(event, Voice(self)) if found else _NO_GIST

    def cited(self, chain: Iterable[Event], died: Died) -> Iterator[Cited]:
        """Yield the rulings that a death depended on: those of its cause, then those of each event in `chain`."""
        relied = [(id, ()) for id in self.cause(died.cause).rests_on]
        met = [(it.ruling, it.house_rules) for event in chain for it in self.reliances if it.test(event, died)]
        for id, also in [*relied, *met]:
            owner = self.rules[id.partition(".")[0]]
            yield Cited(id, owner.id, owner.rulings[id], (*keys_in(owner.rulings[id]), *also))

    def check_rulings(self) -> None:
        """Raise `ValueError` if a cause of death or a `relied_on` test cites a ruling that no rule defines."""
        known = {id for each in self.rules.values() for id in each.rulings}
        for id in (*(id for it in self.causes.values() for id in it.rests_on), *(it.ruling for it in self.reliances)):
            if id not in known:
                raise ValueError(f"there is no ruling {id!r}: its id is its rule's and its own, as in T5.overdue")


_NO_GIST = Gist()


def _entering(table: dict[Any, Any], keys: Iterable[object]) -> Callable[[_Function], _Function]:
    def enter(function: _Function) -> _Function:
        table.update(dict.fromkeys(keys, function))
        return function

    return enter


def _ranking(ranked: list[tuple[int, Any]], rank: int) -> Callable[[_Function], _Function]:
    def enter(function: _Function) -> _Function:
        ranked.append((rank, function))
        ranked.sort(key=lambda each: (each[0], each[1].__qualname__))
        return function

    return enter


def _enter_once(table: dict[str, _Entry], name: str, entry: _Entry, what: str) -> _Entry:
    if name in table:
        raise ValueError(f"there is already {what} named {name}")
    return table.setdefault(name, entry)


def _fixed(rows: Rows) -> Callable[[HouseRules], Rows]:
    return lambda house_rules: rows
