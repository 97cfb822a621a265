"""A game's file after compiling: its formulas and steps as functions, with what each can touch."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeAlias

from typing_extensions import TypeVar

from ledger.engine.held import Cadence
from ledger.engine.machine import HEALED, HIT, RESTED, TREATED, WAITED, Machine
from ledger.games.language import schema
from ledger.games.language.impacts import NOTHING, Impact, Impacts, PoolName, Things, can, knock_on, objects_of, union
from ledger.games.language.play.frame import Evaluate, Frame
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Capacity, Character, Held
from ledger.model.dice import Dice
from ledger.model.fight import Edge
from ledger.model.gametime import Seconds

ABSENT = "none"  # in the machine of a state, not being in it
RunT = TypeVar("RunT", default=Any)  # what steps act through: a `Run`, which itself holds the book
Perform: TypeAlias = Callable[[RunT, Frame], bool | None]  # compiled steps, which return true to stop all that follow


class StateTimer(NamedTuple, Generic[RunT]):
    """One of a state's timers."""

    cadence: Cadence
    written_length: schema.Formula
    length: Callable[[Frame], int]  # in seconds; for `rest_days`, in seconds of rest
    rolled: bool  # whether the length depends on dice
    perform: Perform[RunT]
    impacts: Impacts  # of the timer's own steps, without what follows from them
    rule: str
    follows_values: bool  # whether the length is worked out again when its state's values change
    period: Callable[[Frame], int]  # a number of seconds that every length is a multiple of
    label: str  # when it fires, in the file's words
    on_turn: Edge | None = None

    @property
    def counts_rest(self) -> bool:
        return self.cadence in ("rest_days", "rested")

    @property
    def cause(self) -> str:
        return RESTED if self.counts_rest else WAITED

    def changed(self, old: Seconds, new: Seconds, age: Seconds) -> Seconds:
        """Return the length to keep for a state of this age. An `after` fires only once, and in a second if overdue."""
        if self.cadence != "after":
            return new
        return old if 0 < old <= age else new and max(new, age + 1)


class State(NamedTuple, Generic[RunT]):
    """A state or a level. It is entered by itself once `begins` is true, and left once `ends` is."""

    name: str
    written: schema.LevelSpec
    local: bool
    begins: Evaluate | None
    ends: Evaluate | None
    raised_by: Impacts  # the changes that can make `begins` true
    watched: Things  # all that `begins` and `ends` read, and the state itself
    on_enter: Perform[RunT]
    on_leave: Perform[RunT]
    timers: list[StateTimer[RunT]]
    penalties: dict[str, Callable[[Frame], int]]
    reads: Impacts  # what its penalties and the lengths of its timers read
    secret: bool  # whether players are kept from all that would give it away
    usual_time: Callable[[Frame], int] | None = None  # how long `effect` gives it for
    open_to: Evaluate | None = None  # a test of the sheet, if only those who pass it can ever be in the state

    @property
    def is_level(self) -> bool:
        return not isinstance(self.written, schema.StateSpec)

    @property
    def by_formula(self) -> bool:
        """Whether it holds exactly while a formula is true, so that nothing else can end it."""
        return self.written.while_ is not None

    @property
    def is_an_ailment(self) -> bool:
        """Whether the referee sees it and can cure it. One that is hidden but no secret is only bookkeeping."""
        return self.secret or not self.written.hidden

    @property
    def maims(self) -> bool:
        return self.written.lasting and not self.written.hidden

    @property
    def is_noticed(self) -> bool:
        """Whether it is shown beside the levels, or puts a character out of action."""
        return self.written.unconscious or self.written.incapacitated or not (self.written.hidden or self.is_level)

    @property
    def timers_do(self) -> Impacts:
        return union(timer.impacts for timer in self.timers)


class Need(NamedTuple):
    """Something that must be true. Its `refusal` is `secret` unless it follows from states that anyone can see."""

    holds: Evaluate
    refusal: str
    secret: bool
    reads: Things
    skips: bool = False  # whether one who fails it is passed over among several targets
    words: frozenset[str] = frozenset()  # of its formula, among which may be an option's name


class Routine(NamedTuple, Generic[RunT]):
    """A routine that the ledger does by itself, such as `harm`."""

    perform: Perform[RunT]
    impacts: Impacts


class Action(NamedTuple, Generic[RunT]):
    """One of the file's actions."""

    name: str
    written: schema.ActionSpec
    defaults: dict[str, Evaluate]  # of the options
    needs: list[Need]
    perform: Perform[RunT]
    impacts: Impacts
    rolls: dict[str, str]  # for each roll that can be typed, what a sentence calls it
    reads_faces: Collection[str]  # the rolls whose single dice its formulas look at
    medics_penalties: Collection[str]  # those of the medic's that its steps read
    on_whole_body: Perform[RunT] | None = None  # the steps for a blow on no location
    dice_times: Callable[[Frame], int] | None = None  # by how much a blow's dice are multiplied in number
    has_parts: bool = False  # whether a blow can have several types

    @property
    def try_name(self) -> str:
        """The name under which it is noted on a wound that it has been tried on."""
        shared = self.written.once_per_wound
        return shared if isinstance(shared, str) else self.name

    @property
    def is_care(self) -> bool:
        """Whether it is a treatment: a medic's action that does more than lower pools or kill."""
        return bool(self.written.medic) and any(it.verb in ("raises", "enters", "leaves") for it in self.impacts)


class HitTable(NamedTuple):
    """The dice that choose where a blow lands, and the location for each total."""

    dice: Dice
    locations: dict[int, str]


class Pool(NamedTuple):
    written: schema.PoolSpec
    max: Callable[[Frame], int] | None
    start: Callable[[Frame], int] | None
    shown: Evaluate | None
    watched: Things  # all that its `max` reads besides the sheet. If there is anything, the maximum moves

    def capacity(self, frame: Frame) -> Capacity:
        most = max(0, self.max(frame)) if self.max else None
        start = max(0, self.start(frame)) if self.start else 0
        return Capacity(start if most is None else min(start, most), most, self.written.health)


class Memory(NamedTuple):
    written: schema.MemorySpec
    until: Evaluate | None
    follows_rest: bool  # whether that reads the count of rest


class Fatal(NamedTuple):
    die_if: Evaluate
    cause: str
    rule: str
    only_mooks: bool


class Remark(NamedTuple):
    """Something doubtful in a file that compiles. A new file is refused if it `is_a_fault`, or else warned."""

    key: str
    text: str
    is_a_fault: bool = False


@dataclass(eq=False)
class Book(Generic[RunT]):
    """A compiled file. `compiling` fills it in, except for the `machines`, which are added as the game is built."""

    definition: schema.Definition
    usual_rules: HouseRules
    defaults: dict[str, Evaluate] = field(default_factory=dict)  # of the stats
    defaults_if: dict[str, Evaluate] = field(default_factory=dict)  # who gets one of those, if not everyone
    derived: dict[str, Evaluate] = field(default_factory=dict)  # those that follow from the sheet alone
    needs: list[Need] = field(default_factory=list)
    hit_tables: dict[str, HitTable] = field(default_factory=dict)  # for each body that has `dice`
    pools: dict[PoolName, Pool] = field(default_factory=dict)  # the character's come first
    moving: list[tuple[PoolName, Pool]] = field(default_factory=list)  # those whose maximum moves
    health: tuple[str, ...] = ()  # the names of the character's pools of health, in the order that harm takes them
    local_health: str | None = None  # and that of each location's
    memory: dict[PoolName, Memory] = field(default_factory=dict)
    fatal: list[Fatal] = field(default_factory=list)
    initiative: Evaluate | None = None
    effect_needs: list[Need] = field(default_factory=list)
    rests: dict[str, Callable[[Frame], int]] = field(default_factory=dict)  # the length of each named one
    states: dict[str, State[RunT]] = field(default_factory=dict)  # the levels too
    levels: list[State[RunT]] = field(default_factory=list)  # the unhurt one first
    automatic: list[State[RunT]] = field(default_factory=list)  # the states that begin or end by themselves
    machines: dict[str, Machine] = field(default_factory=dict)  # for each state; the levels share the ladder
    actions: dict[str, Action[RunT]] = field(default_factory=dict)
    routines: dict[str, Routine[RunT]] = field(default_factory=dict)  # those that the ledger does by itself
    sets_off: dict[Impact, Impacts] = field(default_factory=dict)  # through formulas, `on_enter` and `on_leave`
    steps_do: Impacts = NOTHING  # what all the steps of the file do together
    used: set[tuple[str, str]] = field(default_factory=set)  # the routines, tables, checks and lookups that are used
    rest_marks: list[Evaluate] = field(default_factory=list)  # the lengths of rest that `rested` asks about
    taken_apart: set[str] = field(default_factory=set)  # the inputs of dice whose `count` or `sides` is read
    remarks: list[Remark] = field(default_factory=list)
    ignored: Collection[str] = ()  # in a forecast's copy, the states that cannot bear on a death

    @property
    def language(self) -> int:
        return self.definition.language

    @cached_property
    def rest_timers(self) -> list[StateTimer[RunT]]:
        return [timer for state in self.states.values() for timer in state.timers if timer.counts_rest]

    @cached_property
    def states_after_rests(self) -> dict[str, str]:
        """For each rest that comes once in some time, the state that a character is in for that time."""
        return {name: after for name, it in self.definition.rests.items() if (after := it.state_after(name))}

    def waits_for_rest(self, state: str, timer: StateTimer[RunT]) -> bool:
        """Return whether a timer of a state changes nothing that is seen, unless the character has rested."""
        return timer.counts_rest or state in self.states_after_rests.values()

    @cached_property
    def restless(self) -> frozenset[str]:
        """The states in which the count of rest stays at 0."""
        return frozenset(name for name, it in self.states.items() if it.written.restless)

    def can_rest(self, character: Character) -> bool:
        return not self.restless or self.restless.isdisjoint([held.name for held in character.states.values()])

    def due(self, character: Character) -> dict[str, Held]:
        """Return each action that is due from a character, with the state that brings it."""
        owing = (it for it in character.states.values() if it.due and it.name in self.states)
        return {action: held for held in owing if (action := self.states[held.name].written.due)}

    @cached_property
    def falling_due(self) -> frozenset[str]:
        """The actions that can be done only while they are due."""
        return frozenset(filter(None, (it.written.due for it in self.states.values())))

    @property
    def harm_impacts(self) -> Impacts:
        """What an affliction's damage can do."""
        harm = self.routines.get(schema.HARM)
        return harm.impacts if harm else can("lowers", *self.health_pools)

    @property
    def healing_impacts(self) -> Impacts:
        """What the referee's healing, or an affliction's, can do."""
        healing = self.routines.get(schema.HEALING)
        return can("raises", *self.health_pools) | (healing.impacts if healing else NOTHING)

    @cached_property
    def levels_watch(self) -> Things:
        return frozenset().union(*(it.watched for it in self.levels))

    @cached_property
    def watched(self) -> Things:
        """All that is read by a formula which acts by itself."""
        return self.levels_watch.union(*(it.watched for it in self.automatic), *(it.watched for _, it in self.moving))

    def link(self, causes: Impacts, impacts: Impacts) -> None:
        """Note that each of some causes can set these impacts off."""
        for cause in causes:
            self.sets_off[cause] = self.sets_off.get(cause, NOTHING) | impacts

    def memory_at(self, location: str | None, name: str) -> Memory | None:
        return self.memory.get(PoolName(name, bool(location)))

    def pool(self, location: str | None, name: str) -> schema.PoolSpec:
        """Return a pool as it is written, or a plain one if the game has since dropped it."""
        found = self.pools.get(PoolName(name, bool(location)))
        return found.written if found else schema.PoolSpec()

    @property
    def unhurt(self) -> str:
        """The name of the level of a location that nothing has happened to."""
        return self.levels[0].name if self.levels else "healthy"

    def handicap(self, medic: Character, rules: HouseRules, now: Seconds, skill: str | None) -> int:
        """Return the sum of those of a medic's penalties that the care which calls for a skill reads."""
        read = {
            name for it in self.actions.values() if skill in (None, it.written.medic) for name in it.medics_penalties
        }
        penalties = self.penalties(medic, rules, now) if read else {}
        return sum(penalties.get(name, 0) for name in read)

    def level_of(self, character: Character, location: str) -> str:
        return character.levels.get(location) or self.unhurt

    def levels_that_hold(self, frame: Frame) -> tuple[bool, ...]:
        """Return whether each level's formula is true. The ladder, which is the levels' machine, chooses by these."""
        return tuple([level.begins(frame) if level.begins else True for level in self.levels])

    def penalties(self, character: Character, rules: HouseRules, now: Seconds) -> dict[str, int]:
        """Return the sum of each penalty, over all the states that a character and their locations are in."""
        totals: dict[str, int] = {}
        for held in character.states.values():
            if state := self.states.get(held.name):
                for name, amount in state.penalties.items():
                    totals[name] = totals.get(name, 0) + amount(Frame(character, rules, now).at(held))
        return totals

    @cached_property
    def health_pools(self) -> frozenset[PoolName]:
        return frozenset(
            [*map(PoolName, self.health), *([PoolName(self.local_health, True)] if self.local_health else [])]
        )

    def at_once(self, impacts: Impacts) -> Impacts:
        """Return `impacts`, together with all that can follow from them in the same moment."""
        return knock_on(impacts, self.sets_off, self.states)

    def in_time(self, impacts: Impacts, held: Collection[str], never: Collection[str] = ()) -> Impacts:
        """Return `impacts` with all that they can lead to, for one in the states `held` who cannot enter `never`."""
        links = self._sets_off_in_time | dict.fromkeys(can("enters", *never), NOTHING)
        return knock_on(impacts, links, {*held, self.unhurt})

    @cached_property
    def _sets_off_in_time(self) -> dict[Impact, Impacts]:
        links = self.sets_off | {Impact("expires", name): can("leaves", name) for name in self.states}
        for name, state in self.states.items():
            links[Impact("enters", name)] = links.get(Impact("enters", name), NOTHING) | state.timers_do
        return links

    def heals(self, impacts: Impacts) -> bool:
        return bool(objects_of("raises", impacts) & self.health_pools)

    @property
    def secret_rules(self) -> frozenset[str]:
        """The rules that secret states cite, and that neither a blow nor any other state does."""
        cited = [
            (it.secret, rule) for it in self.states.values() for rule in (it.written.rule, *(t.rule for t in it.timers))
        ]
        in_the_open = {rule for secret, rule in cited if not secret} | {self.actions[schema.HIT].written.rule}
        return frozenset(rule for _, rule in cited) - in_the_open

    @cached_property
    def secret_states(self) -> Things:
        """The file's `hidden` states. Version 1 has none that are secret, since it used them as its memory."""
        hidden = (name for name, it in self.definition.every_state.items() if it.hidden and self.language > 1)
        return frozenset(hidden) - {*self.states_after_rests.values()}

    def is_secret(self, action: Action[RunT]) -> bool:
        """Return whether an action is kept from the players, since it changes only secret states."""
        if not self.secret_states or action.name == schema.HIT:
            return False
        changed = {it.what for it in action.impacts if it.verb != "reads"} - self.memory.keys()
        return bool(changed) and changed <= self.secret_states

    def would_tell(self, action: Action[RunT]) -> bool:
        """Return whether trying an action shows who is in a secret state, by being refused for everyone else."""
        return self.is_secret(action) or any(it.reads & self.secret_states for it in action.needs)

    def cause_of(self, action: Action[RunT]) -> str:
        """Return the trigger that an action gives a location's ladder."""
        return TREATED if action.written.medic else HEALED if action.name != HIT and self.heals(action.impacts) else HIT

    def can_kill(self, impacts: Impacts, held: Collection[str] = (), never: Collection[str] = ()) -> bool:
        return bool(objects_of("kills", self.in_time(impacts, held, never)))

    @cached_property
    def harmful(self) -> frozenset[str]:
        """The actions that can take health, or lead to a death by anything but their healing."""
        wounds, heals = can("lowers", *self.health_pools), can("raises", *self.health_pools)
        actions = self.actions.values()
        return frozenset(it.name for it in actions if it.impacts & wounds or self.can_kill(it.impacts - heals))

    @cached_property
    def remedies(self) -> list[Action[RunT]]:
        """The actions of a medic that need nothing typed. The harmful come later, and those that can maim last."""
        maiming = can("enters", *(name for name, it in self.states.items() if it.maims))
        medics = (it for it in self.actions.values() if it.written.medic and it.written.remedy)
        untyped = (it for it in medics if not any(option.required for option in it.written.options.values()))
        return sorted(untyped, key=lambda it: (bool(it.impacts & maiming), it.name in self.harmful))

    @cached_property
    def hurtful(self) -> Impacts:
        """The changes to pools that count as damage: any loss of health, and any other change that can kill."""
        others = (can(verb, pool) for verb in ("lowers", "raises") for pool in self.pools.keys() - self.health_pools)
        return can("lowers", *self.health_pools) | union(filter(self.can_kill, others))

    @cached_property
    def dangerous(self) -> frozenset[str]:
        """The states that have a timer which does harm."""
        return frozenset(
            name for name, it in self.states.items() if any(self._harms(name, t.impacts) for t in it.timers)
        )

    @cached_property
    def troubling(self) -> frozenset[str]:
        """The states that do harm in time: by a timer, or by running out."""
        expiring = (
            name for name, it in self.states.items() if ("expires", name) in self.steps_do and not it.written.boon
        )
        return self.dangerous.union(name for name in expiring if self._harms(name, can("leaves", name)))

    def _harms(self, state: str, impacts: Impacts) -> bool:
        """Return whether some impacts can kill or take health at once or, unless they heal, lead to a later death."""
        at_once = self.at_once(impacts)
        if objects_of("kills", at_once) or objects_of("lowers", at_once) & self.health_pools:
            return True
        return not self.heals(impacts) and self.can_kill(impacts, [state])
