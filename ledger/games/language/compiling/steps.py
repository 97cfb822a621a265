"""Compiles steps into functions. A routine is compiled afresh wherever it is used, with the names known there."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

from msgspec import structs

from ledger.games.language.compiling.faults import at_key, fault, known, well_named
from ledger.games.language.compiling.formulas import any_formula, formula, whole
from ledger.games.language.compiling.ranges import by_total
from ledger.games.language.compiling.scope import Access, Scope
from ledger.games.language.effects import NOTHING, PoolName, can, objects_of
from ledger.games.language.play import Frame, Run, Trigger, book, health
from ledger.games.language.play.checks import Judging
from ledger.games.language.play.frame import Evaluate
from ledger.games.language.schema import StepSpec, in_formulas
from ledger.model import limits, names
from ledger.model.dice import Dice
from ledger.model.notation import parse_dice

Perform: TypeAlias = book.Perform[Run]
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
PEOPLE_AND_PLACES = ("who", "part", "location", "medic")
_NEEDS = {"let": "be", "lose": "amount", "gain": "amount", "set": "to"}  # the key that a verb cannot do without
_MAY_HAVE = {"roll": ("dice", "check", "against", "plus", "called"), "draw": ("plus", "called"), "enter": ("lasts",)}
_ON_ANY_STEP = ("if_", "else_", "each", "times", "rule")
_LABEL = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")


def steps(key: str, listed: list[StepSpec], scope: Scope) -> Perform:
    """Compile some steps. What they do is added to the scope's findings."""
    perform = _Compiler().all(key, listed, scope)
    scope.glossary.book.steps_do |= scope.found.effects
    return perform


def check_sentence(key: str, text: str | None, placeholders: Collection[str] = PEOPLE_AND_PLACES) -> None:
    """Raise a fault if a sentence has a name in braces that is not one of the `placeholders`."""
    for name in PLACEHOLDER.findall(text or ""):
        known(key, name, placeholders, "a placeholder here")


class _Compiler:
    """Compiles a list of steps. Each verb has a method of the same name, such as `_roll`."""

    def __init__(self) -> None:
        self._within: list[tuple[str, str]] = []  # the routines and tables whose steps are being compiled

    def all(self, key: str, listed: list[StepSpec], scope: Scope) -> Perform:
        parts = [self._one(f"{key}[{number}]", step, scope) for number, step in enumerate(listed, 1)]
        return lambda run, frame: any(part(run, frame) for part in parts)

    @contextmanager
    def _inside(self, key: str, table: str, name: str, scope: Scope) -> Iterator[None]:
        """Mark a routine or a table as used, and refuse it if its steps lead back to itself."""
        if (table, name) in self._within:
            how = "does" if table == "routines" else "draws from"
            raise fault(key, f"the {table.removesuffix('s')} {name} would never end, since it {how} itself")
        scope.glossary.book.used.add((table, name))
        self._within.append((table, name))
        yield
        self._within.pop()

    def _one(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        verb = _verb_of(key, step)
        with at_key(key):
            scope = scope.deeper(here=scope.here or step.each is not None)
            # These three are compiled before the verb, so that they cannot read a variable that the verb defines.
            where = None if step.each is None else formula(f"{key}.each", step.each, scope, "flag")
            holds = None if step.if_ is None else formula(f"{key}.if", step.if_, scope, "flag")
            times = None if step.times is None else whole(f"{key}.times", step.times, scope)
            act: Perform = getattr(self, f"_{verb}")(key, step, scope)
        if step.else_ is not None and holds is None:
            raise fault(key, "it has an `else`, and no `if`")
        other = self.all(f"{key}.else", step.else_ or [], scope)
        rule = step.rule and known(f"{key}.rule", step.rule, scope.file.rules, "a rule of this game")
        # If this step or an earlier one reads a state, the states are brought up to date before this step runs.
        reads_states = any(isinstance(it, str) for it in objects_of("reads", scope.found.effects))
        return _step(_repeated(act, times) if times else act, holds, other, where, rule, reads_states)

    def _then(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        return self.all(f"{key}.then", step.then or [], scope)

    def _do(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        name = known(f"{key}.do", step.do or "", scope.file.routines, "a routine")
        with self._inside(key, "routines", name, scope):
            return self.all(f"routines.{name}", scope.file.routines[name], scope)

    def _let(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        name, term = step.let or "", any_formula(f"{key}.be", _given(step.be), scope)
        if not _LABEL.fullmatch(name):
            raise fault(f"{key}.let", "a name has letters, digits and underscores, and begins with a letter")
        scope.define(name, term.type, term.choices)
        return lambda run, frame: frame.values.update({name: term.evaluate(frame)})

    def _roll(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        name = well_named(f"{key}.roll", step.roll or "")
        if step.check is None and (step.dice is None or step.against is not None):
            raise fault(key, "a roll needs `dice`, or a `check` with perhaps a number to roll `against`")
        dice_key, dice_text = f"{key}.dice", step.dice
        if step.check is not None:
            known(f"{key}.check", step.check, scope.file.checks, "a check")
            if step.dice is None:
                dice_key, dice_text = f"checks.{step.check}.dice", scope.file.checks[step.check].dice
        dice, plus = formula(dice_key, _given(dice_text), scope, "dice"), whole(f"{key}.plus", step.plus or 0, scope)
        against = None if step.against is None else whole(f"{key}.against", step.against, scope)
        levels, reads_faces = _levels(step.check, scope) if step.check else ([], False)
        label = self._named_roll(name, step.called or f"{names.plain(name)} roll", scope, [it for it, _ in levels])
        called, graders = scope.found.rolls[name], dict[Any, Any]()

        def perform(run: Run, frame: Frame) -> None:
            # Looked up during play, since what later steps read of this roll is not known until they are compiled.
            total_read, faces = label in scope.found.reads_total, reads_faces or label in scope.found.reads_faces
            check = Judging(levels, against(frame) if against else None, total_read, graders) if levels else None
            frame.values[label] = run.roll(frame, dice(frame), name, plus(frame), check, step.called or called, faces)

        return perform

    def _draw(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        name = known(f"{key}.draw", step.draw or "", scope.file.tables, "a table")
        table, at, plus = scope.file.tables[name], f"tables.{name}", whole(f"{key}.plus", step.plus or 0, scope)
        with at_key(f"{at}.dice"):
            dice = parse_dice(table.dice, "it")
        totals = by_total(f"{at}.rows", {span: span for span in table.rows}, dice, beyond=True)
        texts = {total: table.rows[span].text for total, span in totals.items()}
        called = step.called or f"roll for {names.plain(name)}"
        label = self._named_roll(name, called, scope, [])
        with self._inside(key, "tables", name, scope):
            rows = {span: self.all(f"{at}.rows.{span}.steps", row.steps, scope) for span, row in table.rows.items()}

        def perform(run: Run, frame: Frame) -> bool | None:
            thrown = frame.values[label] = run.roll(frame, dice, name, plus(frame), None, called, table=texts)
            return rows[totals[min(max(thrown.total, min(totals)), max(totals))]](run, frame)

        return perform

    def _named_roll(self, name: str, called: str, scope: Scope, levels: list[str]) -> str:
        """Make a roll one that can be typed, and return the variable that holds its result."""
        scope.found.rolls.setdefault(name, called)
        scope.define(label := f"{in_formulas(name)}_roll", "roll", levels)
        return label

    def _lose(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        pool, amount = _pool(f"{key}.lose", step.lose, scope), whole(f"{key}.amount", _given(step.amount), scope)
        scope.found.effects |= can("lowers", pool)
        return _shifting(pool, lambda frame, location: -max(0, amount(frame)))

    def _gain(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        pool, amount = _pool(f"{key}.gain", step.gain, scope), whole(f"{key}.amount", _given(step.amount), scope)
        scope.found.effects |= can("raises", pool)
        return _shifting(pool, lambda frame, location: max(0, amount(frame)))

    def _set(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        pool, value = _pool(f"{key}.set", step.set, scope), whole(f"{key}.to", _given(step.to), scope)
        scope.found.effects |= can("lowers", pool) | can("raises", pool)
        return _shifting(pool, lambda frame, location: value(frame) - frame.who.pool(location, pool.name))

    def _wound(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        scope.found.effects |= can("lowers", *_health(key, scope))
        amount = whole(f"{key}.wound", _given(step.wound), scope)
        return lambda run, frame: health.wound(run, frame, amount(frame))

    def _heal(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        scope.found.effects |= can("raises", *_health(key, scope))
        amount = whole(f"{key}.heal", _given(step.heal), scope)
        return lambda run, frame: health.heal(run, frame, amount(frame))

    def _enter(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        name, local = _state(f"{key}.enter", step.enter or "", scope)
        length = None if step.lasts is None else whole(f"{key}.lasts", step.lasts, scope)
        scope.found.effects |= can("enters", name) | (can("expires", name) if length else NOTHING)

        def perform(run: Run, frame: Frame) -> None:
            if (lasts := length(frame) if length else None) is None or lasts > 0:
                run.fire(name, frame.here if local else None, Trigger.ENTER, lasts=lasts)

        return perform

    def _leave(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        name, local = _state(f"{key}.leave", step.leave or "", scope)
        scope.found.effects |= can("leaves", name)

        def perform(run: Run, frame: Frame) -> None:
            run.fire(name, frame.here if local else None, Trigger.LEAVE, rule=frame.rule)

        return perform

    def _say(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        text = step.say or ""
        inner = (name for name in PLACEHOLDER.findall(text) if name not in PEOPLE_AND_PLACES)
        terms = {name: any_formula(f"{key}.say", name, scope).evaluate for name in inner}

        def filled(frame: Frame) -> str:
            return PLACEHOLDER.sub(lambda it: _shown(terms[it[1]](frame)) if it[1] in terms else it[0], text)

        return lambda run, frame: run.say(frame, filled(frame))

    def _stop(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        return lambda run, frame: True

    def _die(self, key: str, step: StepSpec, scope: Scope) -> Perform:
        cause = known(f"{key}.die", step.die or "", scope.file.deaths, "one of the `deaths`")
        scope.found.effects |= can("kills", cause)
        return lambda run, frame: run.die(cause, frame.rule, frame.here)


_VERBS = [key for key in StepSpec.__struct_fields__ if hasattr(_Compiler, f"_{key}")]


def _verb_of(key: str, step: StepSpec) -> str:
    """Return a step's one verb. Raises a fault if the step's other keys do not go with that verb."""
    keys = [name for name, value in structs.asdict(step).items() if value is not None and name not in _ON_ANY_STEP]
    if len(verbs := [name for name in keys if name in _VERBS]) != 1:
        found = f"this has {names.listing(verbs)}" if verbs else f"they are {', '.join(_VERBS)}"
        raise fault(key, f"a step has exactly one verb: {found}")
    verb, needed = verbs[0], _NEEDS.get(verbs[0])
    if needed and needed not in keys:
        raise fault(key, f"`{verb}` needs `{needed}`")
    if stray := [name for name in keys if name not in (verb, needed, *_MAY_HAVE.get(verb, ()))]:
        raise fault(f"{key}.{stray[0]}", f"`{verb}` does not take it")
    return verb


def _given(value: Any) -> Any:
    assert value is not None  # `_verb_of` has checked
    return value


def _step(
    act: Perform, holds: Evaluate | None, other: Perform, where: Evaluate | None, rule: str | None, reads_states: bool
) -> Perform:
    """Wrap a verb's `act` in the step's `if` (`holds`), `else` (`other`), `each` (`where`) and `rule`."""

    def once(run: Run, frame: Frame) -> bool | None:
        run.count_step()
        if reads_states:
            run.settle()
        if where and not where(frame):
            return None
        return act(run, frame) if holds is None or holds(frame) else other(run, frame)

    def perform(run: Run, frame: Frame) -> bool | None:
        outer, frame.rule = (frame.here, frame.rule), rule or frame.rule
        stopped = None
        for location in frame.who.sheet.body if where else [frame.here]:
            frame.here = location
            if stopped := once(run, frame):
                break
        frame.here, frame.rule = outer
        return stopped

    return perform if where or rule else once


def _repeated(act: Perform, times: Callable[[Frame], int]) -> Perform:
    def perform(run: Run, frame: Frame) -> bool:
        for _ in range(min(times(frame), limits.REPEATS)):
            run.count_step()
            if act(run, frame):
                return True
        return False

    return perform


def _levels(name: str, scope: Scope) -> tuple[list[tuple[str, Evaluate]], bool]:
    """Compile a check's levels, the best first. Also return whether they look at the single dice."""
    check, own = scope.file.checks[name], Scope(scope.glossary, Access.SHEET)
    scope.glossary.book.used.add(("checks", name))
    own.define("roll", "roll")
    own.define("total", "number")
    own.define("target", "number")
    at = f"checks.{name}.levels"
    levels = [(well_named(at, it), formula(f"{at}.{it}", text, own, "flag")) for it, text in check.levels.items()]
    levels.append((well_named(f"checks.{name}.otherwise", check.otherwise), lambda frame: True))
    return levels, bool(own.found.reads_faces)


def _pool(key: str, typed: str | None, scope: Scope) -> PoolName:
    owner, _, name = _given(typed).rpartition(".")
    if (pool := scope.pool(owner or None, in_formulas(name))) is None:
        it = scope.glossary
        known(key, _given(typed), [*it.pools.values(), *(f"here.{each}" for each in it.local_pools.values())], "a pool")
    assert pool
    return pool


def _shifting(pool: PoolName, change: Callable[[Frame, str | None], int]) -> Perform:
    def perform(run: Run, frame: Frame) -> None:
        location = frame.here if pool.local else None
        health.shift(run, frame.rule, location, pool.name, change(frame, location))

    return perform


def _health(key: str, scope: Scope) -> frozenset[PoolName]:
    if not (pools := scope.glossary.book.health_pools):
        raise fault(key, "it needs a pool with `health = true`")
    return pools


def _state(key: str, typed: str, scope: Scope) -> tuple[str, bool]:
    """Return the name of a state that a step may enter or leave, and whether it is a location's."""
    states = scope.file.states | {f"here.{name}": it for name, it in scope.file.location.states.items()}
    state = states[known(key, typed.replace("_", "-"), states, "a state")]
    if state.while_ is not None:
        raise fault(key, f"{typed} holds by its `while`, so no step can enter or leave it: give it `when` or `until`")
    if local := typed.startswith("here."):
        scope.require_here(typed)
    return typed.removeprefix("here.").replace("_", "-"), local


def _shown(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list() | tuple():
            return names.listing(list(value))
        case Dice():
            return value.label
        case Fraction():
            return f"{float(value):g}"
    return str(value)
