"""Compiles a whole file into a `Book`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from ledger.errors import Invalid
from ledger.games.language import schema
from ledger.games.language.compiling.faults import at_key, fault, known, well_named
from ledger.games.language.compiling.formulas import any_formula, formula, whole
from ledger.games.language.compiling.ranges import by_total
from ledger.games.language.compiling.scope import BUILT_IN, Access, Glossary, Scope
from ledger.games.language.compiling.steps import PEOPLE_AND_PLACES, check_sentence, steps
from ledger.games.language.effects import NOTHING, Effects, PoolName, can, objects_of, opposite
from ledger.games.language.play import ABSENT, Book, house_rules
from ledger.games.language.play import book as compiled
from ledger.games.language.play.frame import Evaluate
from ledger.games.language.schema import HARM, HIT, in_formulas
from ledger.model.dice import parse_dice
from ledger.model.gametime import DAY, parse_duration

_RULE_ID = re.compile(r"[A-Z]{1,3}[0-9]{1,3}")
_GAME_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")


def book_of(definition: schema.Definition) -> Book:
    _check_names(definition)
    return _BookCompiler(definition).compile()


def _check_names(it: schema.Definition) -> None:
    if not _GAME_NAME.fullmatch(it.name):
        raise fault("name", "a game's name has up to 40 small letters, digits and dashes")
    for id, rule in it.rules.items():
        if not _RULE_ID.fullmatch(id) or re.fullmatch(r"G[0-9]+", id):
            raise fault(f"rules.{id}", "an id is capitals and a number, such as W1. G is for the rules of every game")
        for name in rule.rulings:
            well_named(f"rules.{id}.rulings.{name}", name)
    local = it.location
    tables: dict[str, Iterable[str]] = {
        "settings": it.settings, "derived": it.derived, "states": it.states, "location.levels": local.levels,
        "location.states": local.states, "pools": it.pools, "location.pools": local.pools, "stats": it.stats,
    }  # fmt: skip
    taken: dict[str, str] = {}
    for table, listed in tables.items():
        for name in listed:
            well_named(key := f"{table}.{name}", name)
            # A pool's name may also be that of a location's pool, and of a stat, which is usually the pool's `max`.
            may_share = taken.get(name, "").endswith("pools") and table in ("location.pools", "stats")
            if name in taken and not may_share:
                raise fault(key, f"{taken[name]}.{name} has that name already")
            if in_formulas(name) in BUILT_IN or (name == ABSENT and name in it.every_state):
                raise fault(key, f"{name!r} is a word that Wound Ledger uses itself: choose another name")
            taken[name] = table
    for table in ("bodies", "checks", "tables", "routines", "deaths", "actions"):
        for name in getattr(it, table):
            well_named(f"{table}.{name}", name)


def _usual_rules(it: schema.Definition) -> house_rules.HouseRules:
    with at_key("turn"):
        turn = parse_duration(it.turn)
    own = {}
    for name, setting in it.settings.items():
        rule, default = known(f"settings.{name}.rule", setting.rule, it.rules, "a rule of this game"), setting.default
        kind: house_rules.Kind = "flag" if isinstance(default, bool) else "number"
        if isinstance(default, str):
            kind = "dice" if re.fullmatch(r"[0-9]*d[0-9]+([+-][0-9]+)?", default) else "time"
        typed = house_rules.as_typed(f"settings.{name}.default", kind, default, turn)
        own[in_formulas(name)] = house_rules.OwnSetting(kind, typed, typed, rule, setting.meaning)
    return house_rules.HouseRules(turn=turn, own=own, usual_turn=turn)


class _BookCompiler:
    def __init__(self, file: schema.Definition) -> None:
        self._book, self._file = Book(file, _usual_rules(file)), file
        self._scope = partial(Scope, Glossary(self._book))  # makes a new scope, with no variables or findings yet
        self._rolls_of_states: dict[str, str] = {}  # those of `on_enter` and `on_leave`; any action can type them

    def compile(self) -> Book:
        book, it = self._book, self._file
        self._sheet()
        self._bodies()
        book.health = self._pools("pools", it.pools, local=False)
        book.local_health = self._pools("location.pools", it.location.pools, local=True)
        book.levels = [self._state("location.levels", *each) for each in it.location.levels.items()]
        states = [self._state("location.states", *each) for each in it.location.states.items()]
        states += [self._state("states", *each) for each in it.states.items()]
        book.states = {state.name: state for state in (*book.levels, *states)}
        self._link_levels()
        book.automatic = [state for state in states if state.begins or state.ends]
        if HIT not in it.actions:
            raise fault("actions", f"every game needs [actions.{HIT}], which says what a blow does")
        book.actions = {name: self._action(name, action) for name, action in it.actions.items()}
        if HARM in it.routines:
            scope = self._scope(Access.STEPS)
            scope.define("amount", "number")
            book.harm, book.harm_effects = steps("routines", [schema.StepSpec(do=HARM)], scope), scope.found.effects
        else:
            book.harm_effects = can("lowers", *book.health_pools)
        for name, check in it.checks.items():  # checked here too, since every step that rolls it may replace its dice
            formula(f"checks.{name}.dice", check.dice, self._scope(Access.STEPS, here=True, medic=True), "dice")
        return book

    def _link_levels(self) -> None:
        """A location is at the last level whose formula holds, so the worse levels also begin and end a level."""
        worse = NOTHING  # what can make a worse level's formula true
        for level in reversed(self._book.levels):
            self._link(level.raised_by | opposite(worse), can("enters", level.name))
            self._link(opposite(level.raised_by) | worse, can("leaves", level.name))
            worse |= level.raised_by

    def _link(self, causes: Effects, effects: Effects) -> None:
        for cause in causes:
            self._book.sets_off[cause] = self._book.sets_off.get(cause, NOTHING) | effects

    def _rule(self, key: str, id: str) -> str:
        return known(f"{key}.rule", id, self._file.rules, "a rule of this game")

    def _needs(self, key: str, needs: list[schema.NeedSpec], scope: Scope) -> Iterator[compiled.Need]:
        visible = {name for name, it in self._file.every_state.items() if not it.hidden}
        for number, need in enumerate(needs, 1):
            check_sentence(f"{key}[{number}].otherwise", need.otherwise)
            earlier, scope.found.effects = scope.found.effects, NOTHING  # to learn what this one need reads
            holds, reads = (
                formula(f"{key}[{number}].that", need.that, scope, "flag"),
                objects_of("reads", scope.found.effects),
            )
            scope.found.effects |= earlier
            yield compiled.Need(holds, need.otherwise, secret=not reads <= visible)

    def _sheet(self) -> None:
        book, it = self._book, self._file
        _check_flags("stats", it.stats)
        for name, stat in it.stats.items():
            if stat.type == "decimal":
                raise fault(f"stats.{name}.type", "only an action's option can be a decimal")
            if (stat.per_location or stat.medic) and (stat.type != "number" or stat.per_location == stat.medic):
                raise fault(f"stats.{name}", "only a number can be `per_location` or `medic`, and not both")
            if default := _default(f"stats.{name}", stat, self._scope(Access.SHEET, here=stat.per_location)):
                book.defaults[name] = default
        for name, text in it.derived.items():
            own = in_formulas(name)
            any_formula(f"derived.{name}", text, self._scope(Access.STEPS, here=True, medic=True, derived_before=own))
            with suppress(Invalid):  # the status lists only the derived values that need no more than the sheet
                book.derived[name] = any_formula("", text, self._scope(Access.SHEET, derived_before=own)).evaluate
        book.needs = list(self._needs("needs", it.needs, self._scope(Access.SHEET)))

    def _bodies(self) -> None:
        if not self._file.bodies:
            raise fault("bodies", "a game needs a body, such as [bodies.human]")
        for name, body in self._file.bodies.items():
            key = f"bodies.{name}"
            if not body.locations:
                raise fault(f"{key}.locations", "a body needs a location, if only one named `body`")
            for location, place in body.locations.items():
                well_named(f"{key}.locations.{location}", location)
                if place.on is not None and body.dice is None:
                    raise fault(f"{key}.locations.{location}.on", "the body needs `dice` to roll for it")
            if body.usual is not None:
                known(f"{key}.usual", body.usual, body.locations, "one of its locations")
            if body.dice is not None:
                with at_key(f"{key}.dice"):
                    dice = parse_dice(body.dice, "it")
                ranges = {location: str(it.on) for location, it in body.locations.items() if it.on is not None}
                self._book.hit_tables[name] = compiled.HitTable(dice, by_total(f"{key}.locations", ranges, dice))

    def _pools(self, table: str, pools: dict[str, schema.PoolSpec], *, local: bool) -> str | None:
        """Compile the pools of the character or of each location, and return the name of the one of health."""
        scope, sees_state = self._scope(Access.SHEET, here=local), self._scope(Access.STATE, here=local)
        for name, pool in pools.items():
            if pool.health and (pool.max is None or pool.start is not None):
                raise fault(f"{table}.{name}", "a pool of health needs a `max`, and starts there")
            most = None if pool.max is None else whole(f"{table}.{name}.max", pool.max, scope)
            start = most if pool.start is None else whole(f"{table}.{name}.start", pool.start, scope)
            shown = None if pool.shown is None else formula(f"{table}.{name}.shown", pool.shown, sees_state, "flag")
            self._book.pools[PoolName(name, local)] = compiled.Pool(pool, most, start, shown)
        if len(health := [name for name, pool in pools.items() if pool.health]) > 1:
            raise fault(f"{table}.{health[1]}.health", f"{health[0]} is the pool of health already")
        return next(iter(health), None)

    def _state(self, table: str, name: str, it: schema.LevelSpec) -> compiled.State:
        key, local = f"{table}.{name}", table != "states"
        self._rule(key, it.rule)
        check_sentence(f"{key}.begins", it.begins)
        beginning, ending = (self._scope(Access.STATE, here=local) for _ in range(2))
        begins, ends = self._when_it_holds(key, name, it, beginning, ending)
        entering, leaving = (self._scope(Access.STEPS, here=local) for _ in range(2))
        on_enter = steps(f"{key}.on_enter", it.on_enter, entering)
        on_leave = steps(f"{key}.on_leave", it.on_leave, leaving)
        self._rolls_of_states |= entering.found.rolls | leaving.found.rolls
        own = self._scope(Access.STATE, here=local)
        timers = [self._timer(f"{key}.timers[{n}]", timer, it.rule, own) for n, timer in enumerate(it.timers, 1)]
        penalties = {
            well_named(at := f"{key}.penalties.{what}", what): whole(at, text, own)
            for what, text in it.penalties.items()
        }
        enters, leaves, raised_by = can("enters", name), can("leaves", name), beginning.found.raised_by
        self._link(enters, entering.found.effects)
        self._link(leaves, leaving.found.effects)
        if it.while_ is not None:
            self._link(raised_by, enters)
            self._link(opposite(raised_by), leaves)
        else:  # left while `when` still holds, it begins again; entered while `until` holds, it ends again
            self._link(raised_by | leaves if begins else NOTHING, enters)
            self._link(ending.found.raised_by | enters if ends else NOTHING, leaves)
        reads = own.found.effects
        return compiled.State(name, it, local, begins, ends, raised_by, on_enter, on_leave, timers, penalties, reads)

    def _when_it_holds(
        self, key: str, name: str, it: schema.LevelSpec, beginning: Scope, ending: Scope
    ) -> tuple[Evaluate | None, Evaluate | None]:
        """Compile the formulas by which a state begins and ends by itself."""
        holds = None if it.while_ is None else formula(f"{key}.while", it.while_, beginning, "flag")
        if not isinstance(it, schema.StateSpec):
            is_first = name == next(iter(self._file.location.levels))
            if is_first and it != schema.LevelSpec(it.rule, begins=it.begins):
                raise fault(key, "the first level is that of an unhurt location, and has only `rule` and `begins`")
            if not is_first and holds is None:
                raise fault(key, "it needs `while`")
            return holds, None
        check_sentence(f"{key}.ends", it.ends)
        if holds is None:
            when = None if it.when is None else formula(f"{key}.when", it.when, beginning, "flag")
            return when, None if it.until is None else formula(f"{key}.until", it.until, ending, "flag")
        if it.when is not None or it.until is not None or it.lasting:
            raise fault(key, "`while` says when it begins and ends, so it takes no `when`, `until` or `lasting`")
        return holds, lambda frame: not holds(frame)

    def _timer(self, key: str, it: schema.TimerSpec, rule: str, state: Scope) -> compiled.StateTimer:
        given: list[Any] = [cadence for cadence in ("after", "every", "rest_days") if getattr(it, cadence) is not None]
        if len(given) != 1:
            raise fault(key, "a timer has one of `after`, `every` and `rest_days`")
        cadence, text = given[0], getattr(it, given[0])
        timing, acting = (self._scope(Access.STEPS, here=state.here) for _ in range(2))
        number = whole(f"{key}.{cadence}", text, timing)
        state.found.effects |= timing.found.effects
        length = (lambda frame: max(1, number(frame)) * DAY) if cadence == "rest_days" else number
        perform, rule = steps(f"{key}.steps", it.steps, acting), self._rule(key, it.rule or rule)
        return compiled.StateTimer(cadence, text, length, timing.found.throws_dice, perform, acting.found.effects, rule)

    def _action(self, name: str, it: schema.ActionSpec) -> compiled.Action:
        key = f"actions.{name}"
        self._rule(key, it.rule)
        check_sentence(f"{key}.says", it.says, (*PEOPLE_AND_PLACES, "by") if name == HIT else PEOPLE_AND_PLACES)
        if it.medic is not None:
            medical = [stat for stat, each in self._file.stats.items() if each.medic]
            known(f"{key}.medic", it.medic, medical, "a stat with `medic = true`")
        if it.own and it.medic:
            raise fault(f"{key}.own", "an action is either a medic's or the character's own")
        has_argument = any(option.argument for option in it.options.values())
        if name == HIT and (it.medic or it.own or it.once_per_wound or has_argument):
            raise fault(key, "a blow takes no `medic`, `own`, `once_per_wound` or `argument`")
        scope = self._scope(Access.STATE, here=it.location or name == HIT, medic=it.medic is not None)
        with at_key(key):
            if name == HIT:
                scope.define("damage", "roll")
                scope.define("ignore_armor", "flag")
            if it.once_per_wound:
                scope.define("wound", "number")
        defaults = _options(f"{key}.options", it.options, scope)
        needs = list(self._needs(f"{key}.needs", it.needs, scope))
        scope.access = Access.STEPS
        perform, found = steps(f"{key}.steps", it.steps, scope), scope.found
        rolls = found.rolls | self._rolls_of_states | found.rolls  # the action's rolls come first, and keep their names
        _check_flags(f"{key}.options", it.options, [f"{roll}-roll" for roll in rolls])
        if "location" in rolls:
            raise fault(key, "--location-roll is the roll of a blow's location: give that roll another name")
        return compiled.Action(name, it, defaults, needs, perform, found.effects, rolls, found.reads_faces)


def _options(key: str, options: dict[str, schema.OptionSpec], scope: Scope) -> dict[str, Evaluate]:
    """Define each option as a variable of the scope, and return the options' defaults."""
    defaults = {}
    for name, option in options.items():
        well_named(at := f"{key}.{name}", name)
        if option.argument and option.type in ("flag", "words"):
            raise fault(f"{at}.argument", "an argument is a number, dice or a word")
        if default := _default(at, option, scope):
            defaults[name] = default
        with at_key(at):
            scope.define(in_formulas(name), option.formula_type, option.choices)
    return defaults


def _default(key: str, it: schema.InputSpec, scope: Scope) -> Evaluate | None:
    """Check an input, and compile its default."""
    if it.least > it.most:
        raise fault(f"{key}.least", "it is above `most`")
    if bool(it.choices) != (it.type in ("word", "words")):
        raise fault(key, '`choices` go with the type "word" or "words", which needs them')
    for choice in it.choices:
        if not _GAME_NAME.fullmatch(choice) or choice == "none":
            raise fault(f"{key}.choices", f"{choice[:40]!r} cannot be one: use small letters, digits and dashes")
    if it.default is None:
        return None
    if it.required:
        raise fault(key, "it is `required`, so it takes no `default`")
    if it.choices:
        chosen = [known(f"{key}.default", each.strip(), it.choices, "a choice") for each in str(it.default).split(",")]
        return lambda frame: chosen if it.type == "words" else chosen[0]
    if it.type != "number":
        return formula(f"{key}.default", it.default, scope, it.formula_type)
    if isinstance(it.default, float):
        raise fault(f"{key}.default", 'a number is whole: an option that is not needs type = "decimal"')
    return whole(f"{key}.default", it.default, scope)


def _check_flags(key: str, inputs: Mapping[str, schema.InputSpec], taken: Iterable[str] = ()) -> None:
    """Raise a fault if two inputs of one command share a spelling, or if a spelling is `taken`."""
    own, seen = set(taken), set[str]()
    for name, it in inputs.items():
        for flag in (name, *it.also):
            if well_named(f"{key}.{name}", flag) in own or flag.startswith("no-"):
                raise fault(f"{key}.{name}", f"--{flag} clashes with an option of Wound Ledger's own: choose another")
            if flag in seen:
                raise fault(f"{key}.{name}", f"--{flag} is the option of another already")
            seen.add(flag)
