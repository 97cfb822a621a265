"""Compiles a whole file into a `Book`. Each fault is noted, and compiling goes on, so that one run finds them all."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ledger.games.language import schema
from ledger.games.language.compiling import inputs
from ledger.games.language.compiling.completing import completed, state_of_rest
from ledger.games.language.compiling.faults import Faults, at_key, fault, known, well_named
from ledger.games.language.compiling.formulas import any_formula, condition, formula, given, whole
from ledger.games.language.compiling.naming import check_names
from ledger.games.language.compiling.ranges import by_total
from ledger.games.language.compiling.scope import Access, Glossary, Scope, memory_spec
from ledger.games.language.compiling.states import StateCompiler, cited
from ledger.games.language.compiling.step import PEOPLE_AND_PLACES, check_sentence
from ledger.games.language.compiling.steps import steps
from ledger.games.language.impacts import NOTHING, REST, SHEET, PoolName, can, objects_of, opposite
from ledger.games.language.play import Book, house_rules
from ledger.games.language.play import book as compiled
from ledger.games.language.schema import DEATH, HARM, HEALING, HIT, REVIVAL, in_formulas
from ledger.model.bodies import KNOWN_LOCATIONS
from ledger.model.gametime import TURN, parse_duration
from ledger.model.notation import parse_dice


def book_of(written: schema.Definition, faults: Faults) -> Book:
    """Compile a file. The book is fit to play only if no fault has been noted."""
    definition = completed(written)
    check_names(definition, faults)
    return _BookCompiler(definition, faults).compile()


def _usual_rules(it: schema.Definition, faults: Faults) -> house_rules.HouseRules:
    turn, own = TURN, {}
    with faults.noting("turn"):
        turn = parse_duration(it.turn)
    for name, setting in it.settings.items():
        kind: house_rules.Kind = "flag" if isinstance(default := setting.default, bool) else "number"
        if isinstance(default, str):
            kind = "dice" if re.fullmatch(r"[0-9]*d[0-9]+([ekc][a-z0-9]*)?([+-][0-9]+)?", default) else "time"
        typed = "0"
        with faults.noting():
            known(f"settings.{name}.rule", setting.rule, it.rules, "a rule of this game")
        with faults.noting():
            typed = house_rules.as_typed(f"settings.{name}.default", kind, default, turn)
        own[in_formulas(name)] = house_rules.OwnSetting(kind, typed, typed, setting.rule, setting.meaning)
    return house_rules.HouseRules(turn=turn, own=own, usual_turn=turn)


class _BookCompiler:
    def __init__(self, file: schema.Definition, faults: Faults) -> None:
        self._book, self._file, self._faults = Book(file, _usual_rules(file, faults)), file, faults
        self._glossary = Glossary(self._book, faults)
        self._scope = partial(Scope, self._glossary)  # makes a new scope, with no variables or findings yet
        self._states = StateCompiler(self._glossary)

    def compile(self) -> Book:
        book, it = self._book, self._file
        self._sheet()
        for name, body in it.bodies.items():
            with self._faults.noting():
                self._body(f"bodies.{name}", name, body)
        book.health = self._pools("pools", it.pools, local=False)
        book.local_health = next(iter(self._pools("location.pools", it.location.pools, local=True)), None)
        self._memory()
        self._every_state()
        self._fatal()
        self._fights()
        for name, action in it.actions.items():
            book.actions[name] = self._action(f"actions.{name}", name, action)
        for name in filter(it.routines.__contains__, (HARM,) if it.language == 1 else (HARM, HEALING, REVIVAL, DEATH)):
            scope = self._scope(Access.STEPS)
            with self._faults.noting(f"routines.{name}"):
                scope.define("amount", "number")
            perform = steps("routines", [schema.StepSpec(do=name)], scope)
            book.routines[name] = compiled.Routine(perform, scope.found.impacts)
        for name, check in it.checks.items() if it.language == 1 else ():  # a step may replace these dice
            formula(f"checks.{name}.dice", check.dice, self._scope(Access.STEPS, here=True, medic=True), "dice")
        return book

    def _needs(self, key: str, needs: list[schema.NeedSpec], scope: Scope, *more: str) -> Iterator[compiled.Need]:
        visible = {name for name, it in self._file.every_state.items() if not it.hidden}
        for number, need in enumerate(needs, 1):
            with self._faults.noting():
                check_sentence(f"{key}[{number}].otherwise", need.otherwise, (*PEOPLE_AND_PLACES, *more))
            holds, reads = condition(f"{key}[{number}].that", need.that, scope)
            words = frozenset(re.findall(r"\w+", str(need.that)))
            yield compiled.Need(holds, need.otherwise, not reads <= visible, reads, need.skips, words)

    def _sheet(self) -> None:
        book, it = self._book, self._file
        inputs.check_flags("stats", it.stats, self._faults)
        for name, stat in it.stats.items():
            with self._faults.noting(key := f"stats.{name}"):
                if stat.type in ("decimal", "text", "amount", "targets"):
                    raise fault(f"{key}.type", f"only an action's option can be of the type {stat.type}")
                if stat.per_location and (stat.type != "number" or stat.medic):
                    raise fault(key, "only a number can be `per_location`, and then it cannot be `medic`")
                if stat.medic and stat.type not in ("number", "dice"):
                    raise fault(key, "only a number or dice can be `medic`")
                if default := inputs.default(key, stat, self._scope(Access.SHEET, here=stat.per_location)):
                    book.defaults[name] = default
                if stat.default_if is not None:
                    if default is None:
                        raise fault(f"{key}.default_if", "it says who gets the `default`, so give one")
                    scope = self._scope(Access.SHEET)
                    book.defaults_if[name] = formula(f"{key}.default_if", stat.default_if, scope, "flag")
        for name, text in it.derived.items():
            self._derived(name, text)
        book.needs = list(self._needs("needs", it.needs, self._scope(Access.SHEET)))

    def _derived(self, name: str, text: schema.Formula) -> None:
        own, glossary = in_formulas(name), self._glossary
        anywhere = self._scope(Access.STEPS, here=True, medic=True, in_an_action=True, derived_before=own)
        glossary.at_fault.add(own)
        with self._faults.noting():
            any_formula(f"derived.{name}", text, replace(anywhere, in_hand=frozenset(self._file.every_state)))
            glossary.at_fault.remove(own)
        # The status lists the derived values that need only the sheet. Compile each that way, and ignore any fault.
        glossary.faults = Faults()
        with glossary.faults.noting():
            self._book.derived[name] = any_formula("", text, self._scope(Access.SHEET, derived_before=own)).evaluate
        glossary.faults = self._faults

    def _body(self, key: str, name: str, body: schema.BodySpec) -> None:
        if not body.locations:
            raise fault(f"{key}.locations", "a body needs a location, if only one named `body`")
        for location, place in body.places.items():
            with self._faults.noting(at := f"{key}.locations.{location}"):
                if well_named(at, location) not in KNOWN_LOCATIONS and place != body.locations[location]:
                    raise fault(
                        at, f'its kind does not follow from its name: write {{ kind = "limb", on = "{place.on}" }}'
                    )
            if place.on is not None and body.dice is None:
                raise fault(f"{key}.locations.{location}.on", "the body needs `dice` to roll for it")
        if body.usual is not None:
            with self._faults.noting():
                known(f"{key}.usual", body.usual, body.locations, "one of its locations")
        if body.dice is not None:
            with at_key(f"{key}.dice"):
                dice = parse_dice(body.dice, "it")
            ranges = {location: str(it.on) for location, it in body.places.items() if it.on is not None}
            self._book.hit_tables[name] = compiled.HitTable(dice, by_total(f"{key}.locations", ranges, dice))

    def _pools(self, table: str, pools: dict[str, schema.PoolSpec], *, local: bool) -> tuple[str, ...]:
        """Compile the pools of the character or of each location, and return the names of those of health."""
        is_version_1 = self._file.language == 1
        for name, pool in pools.items():
            key, own = f"{table}.{name}", PoolName(name, local)
            if pool.health and (pool.max is None or pool.start is not None):
                self._faults.note(key, "a pool of health needs a `max`, and starts there")
            of_max = self._scope(Access.SHEET if is_version_1 else Access.STATE, here=local)
            of_start, of_shown = self._scope(Access.SHEET, here=local), self._scope(Access.STATE, here=local)
            most = None if pool.max is None else whole(f"{key}.max", pool.max, of_max)
            start = most if pool.start is None else whole(f"{key}.start", pool.start, of_start)
            shown = None if pool.shown is None else formula(f"{key}.shown", pool.shown, of_shown, "flag")
            moves = objects_of("reads", of_max.found.impacts) - {SHEET}
            self._book.pools[own] = compiled.Pool(pool, most, start, shown, moves)
            if moves:
                self._book.moving.append((own, self._book.pools[own]))
                self._book.link(of_max.found.raised_by, can("raises", own.maximum))
                self._book.link(opposite(of_max.found.raised_by), can("lowers", own.maximum, own))
        if len(health := tuple(name for name, pool in pools.items() if pool.health)) > 1 and (local or is_version_1):
            more = "a location has only one" if local else "several need `language = 2` at the top of the file"
            self._faults.note(f"{table}.{health[1]}.health", f"{health[0]} is the pool of health already: {more}")
        return health

    def _memory(self) -> None:
        for local, listed in ((False, self._file.memory), (True, self._file.location.memory)):
            for name in listed:
                own, scope = PoolName(name, local), self._scope(Access.STATE, here=local)
                it, key = memory_spec(self._file, own), f"{'location.' * local}memory.{name}.until"
                until = None if it.until is None else formula(key, it.until, scope, "flag")
                self._book.memory[own] = compiled.Memory(it, until, ("reads", REST) in scope.found.impacts)
                self._book.link(scope.found.raised_by | can("raises", own) if until else NOTHING, can("lowers", own))

    def _every_state(self) -> None:
        book, it, compile = self._book, self._file, self._states.state
        book.levels = [
            compile(f"location.levels.{name}", name, each, local=True) for name, each in it.location.levels.items()
        ]
        states = [
            compile(f"location.states.{name}", name, each, local=True) for name, each in it.location.states.items()
        ]
        states += [compile(f"states.{name}", name, each, local=False) for name, each in it.states.items()]
        for name, rest in it.rests.items():
            scope = self._scope(Access.SHEET if rest.once_in is None else Access.STATE)
            book.rests[name] = whole(f"rests.{name}.lasts", rest.lasts, scope)
            if scope.found.impacts and rest.once_in is None:
                self._faults.note(f"rests.{name}.lasts", "it is the same for everyone, so it can read only settings")
            self._faults.unread.add(f"rests.{name}.rest")  # its timer has the same formula, whose faults have been told
            if rest.state and rest.once_in is None:
                self._faults.note(f"rests.{name}.state", "it lasts for the time of `once_in`, so give that too")
            if rest.steps or rest.once_in is not None:
                states.append(compile(f"rests.{name}", *state_of_rest(name, rest), local=False, is_a_rest=True))
        book.states = {state.name: state for state in (*book.levels, *states)}
        self._states.link_levels()
        book.automatic = [state for state in states if state.begins or state.ends]

    def _fatal(self) -> None:
        file = self._file
        listed = {f"fatal.{name}": it for name, it in file.fatal.items()} | (
            {"mooks": file.mooks} if file.mooks else {}
        )
        for key, it in listed.items():
            with self._faults.noting():
                known(f"{key}.die", it.die, file.deaths, "one of the `deaths`")
            die_if = formula(f"{key}.if", it.if_, scope := self._scope(Access.STATE), "flag")
            self._book.fatal.append(compiled.Fatal(die_if, it.die, cited(key, it.rule, self._glossary), key == "mooks"))
            self._book.link(scope.found.raised_by, can("kills", it.die))

    def _fights(self) -> None:
        book, it = self._book, self._file
        if it.initiative is not None:
            book.initiative = given("initiative", it.initiative, self._scope(Access.STATE), "dice").evaluate
        opened, scope = [name for name, state in it.states.items() if state.effect], self._scope(Access.STATE)
        with self._faults.noting("effects"):
            if it.effects.holding is not None:
                known("effects.holding", it.effects.holding, opened, "a state with `effect = true`")
            if it.effects.needs:
                scope.define("effect", "word", opened)
        book.effect_needs = list(self._needs("effects.needs", it.effects.needs, scope, "effect"))

    def _action(self, key: str, name: str, it: schema.ActionSpec) -> compiled.Action:
        cited(key, it.rule, self._glossary)
        self._check_action(key, name, it)
        scope = self._scope(Access.STATE, here=it.location or name == HIT, medic=it.medic is not None)
        with self._faults.noting(key):
            if name == HIT:
                scope.define("damage", "roll")
                scope.define("ignore_armor", "flag")
            if it.once_per_wound:
                scope.define("wound", "number")
        defaults = inputs.options(f"{key}.options", it.options, scope)
        needs = list(self._needs(f"{key}.needs", it.needs, scope))
        times = None if it.dice_times is None else whole(f"{key}.dice_times", it.dice_times, scope)
        scope.access, scope.in_an_action = Access.STEPS, True
        nowhere = replace(scope, here=False, variables=dict(scope.variables))
        perform, found = steps(f"{key}.steps", it.steps, scope), scope.found
        on_whole_body = None if it.whole_body is None else steps(f"{key}.whole_body", it.whole_body, nowhere)
        rolls = found.rolls | self._states.rolls | found.rolls  # the action's rolls come first, and keep their names
        inputs.check_flags(f"{key}.options", it.options, self._faults, [f"{roll}-roll" for roll in rolls])
        if "location" in rolls:
            self._faults.note(key, "--location-roll is the roll of a blow's location: give that roll another name")
        return compiled.Action(
            name,
            it,
            defaults,
            needs,
            perform,
            found.impacts,
            rolls,
            found.reads_faces,
            found.of_the_medic,
            on_whole_body,
            times,
            found.has_parts,
        )

    def _check_action(self, key: str, name: str, it: schema.ActionSpec) -> None:
        note, noting = self._faults.note, self._faults.noting
        with noting():
            check_sentence(
                f"{key}.says", it.says, (*PEOPLE_AND_PLACES, "by") if name == HIT or it.by else PEOPLE_AND_PLACES
            )
        with noting():
            medical = [stat for stat, each in self._file.stats.items() if each.medic]
            if it.medic is not None:
                known(f"{key}.medic", it.medic, medical, "a stat with `medic = true`")
        with noting(f"{key}.once_per_wound"):
            if isinstance(it.once_per_wound, str):
                self._scope(Access.SHEET).require_version_2("sharing a try")
                sharable = [other for other, each in self._file.actions.items() if each.once_per_wound is True]
                known(f"{key}.once_per_wound", it.once_per_wound, sharable, "an action with `once_per_wound = true`")
        if it.own and it.medic:
            note(f"{key}.own", "an action is either a medic's or the character's own")
        if it.by and (it.own or it.medic):
            note(f"{key}.by", "a medic's action, or the character's own, has its doer already")
        has_argument = any(option.argument for option in it.options.values())
        if name == HIT and (it.medic or it.own or it.once_per_wound or has_argument):
            note(key, "a blow takes no `medic`, `own`, `once_per_wound` or `argument`")
        for only in ("whole_body", "dice_times") if name != HIT else ():
            if getattr(it, only) is not None:
                note(f"{key}.{only}", f"only `{HIT}` has it")
        if sum(option.type == "amount" for option in it.options.values()) > (name != HIT):
            note(f"{key}.options", "an action has one `amount` at the most, and a blow's is its damage")
