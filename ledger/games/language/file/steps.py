"""Compiles steps into functions. A routine is compiled afresh wherever it is used, with the names known there."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from msgspec import structs

from ledger.games.language.file.faults import at_key, fault, in_formulas, known, well_named
from ledger.games.language.file.formulas import any_formula, formula, whole
from ledger.games.language.file.ranges import by_total
from ledger.games.language.file.schema import Step
from ledger.games.language.file.scope import Reach, Scope
from ledger.games.language.play import health
from ledger.games.language.play.frame import Evaluate, Frame, Perform
from ledger.games.language.play.run import Judging
from ledger.model import limits, names
from ledger.model.dice import Dice, parse_dice

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
PEOPLE_AND_PLACES = ("who", "part", "location", "medic")
_ON_ANY_STEP = ("if_", "else_", "each", "times", "rule")
_LABEL = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")


@dataclass
class Steps:
    """Compiled steps, with the `verbs` that they use, the `deaths` that they name and the names of their `rolls`."""

    perform: Perform = lambda frame: None
    verbs: set[str] = field(default_factory=set)
    deaths: set[str] = field(default_factory=set)
    rolls: dict[str, str] = field(default_factory=dict)  # for each, what it is called in a sentence


def steps(key: str, listed: list[Step], scope: Scope) -> Steps:
    compiled = Steps()
    compiled.perform = _Compiler(compiled).all(key, listed, scope)
    return compiled


def sentence(key: str, text: str | None, placeholders: Collection[str] = PEOPLE_AND_PLACES) -> None:
    """Check the placeholders of a sentence."""
    for name in PLACEHOLDER.findall(text or ""):
        known(key, name, placeholders, "a placeholder here")


class _Compiler:
    def __init__(self, found: Steps) -> None:
        self._found = found
        self._routines: list[str] = []

    def all(self, key: str, listed: list[Step], scope: Scope) -> Perform:
        parts = [self._one(f"{key}[{number}]", step, scope) for number, step in enumerate(listed, 1)]

        def perform(frame: Frame) -> bool:
            return any(part(frame) for part in parts)

        return perform

    def _one(self, key: str, step: Step, scope: Scope) -> Perform:
        verb = _verb_of(key, step)
        self._found.verbs.add(verb)
        with at_key(key):
            scope = scope.deeper(here=scope.here or step.each is not None)
            # The formulas that come before the verb's own must not see the names that it defines.
            where = None if step.each is None else formula(f"{key}.each", step.each, scope, "flag")
            holds = None if step.if_ is None else formula(f"{key}.if", step.if_, scope, "flag")
            times = None if step.times is None else whole(f"{key}.times", step.times, scope)
            act: Perform = getattr(self, f"_{verb}")(key, step, scope)
        if step.else_ is not None and holds is None:
            raise fault(key, "it has an `else`, and no `if`")
        other = self.all(f"{key}.else", step.else_ or [], scope)
        rule = step.rule and known(f"{key}.rule", step.rule, scope.glossary.definition.rules, "a rule of this game")
        return _step(_repeated(act, times) if times else act, holds, other, where, rule, "states" in scope.notes)

    def _then(self, key: str, step: Step, scope: Scope) -> Perform:
        return self.all(f"{key}.then", step.then or [], scope)

    def _do(self, key: str, step: Step, scope: Scope) -> Perform:
        routines = scope.glossary.definition.routines
        name = known(f"{key}.do", step.do or "", routines, "a routine")
        if name in self._routines:
            raise fault(key, f"the routine {name} would never end, since it does itself")
        scope.glossary.done.add(name)
        self._routines.append(name)
        perform = self.all(f"routines.{name}", routines[name], scope)
        self._routines.pop()
        return perform

    def _let(self, key: str, step: Step, scope: Scope) -> Perform:
        name, term = step.let or "", any_formula(f"{key}.be", _given(step.be), scope)
        if not _LABEL.fullmatch(name):
            raise fault(f"{key}.let", "a name has letters, digits and underscores, and begins with a letter")
        scope.define(name, term.type, term.choices)
        return lambda frame: frame.values.update({name: term.evaluate(frame)})

    def _roll(self, key: str, step: Step, scope: Scope) -> Perform:
        name, checks = well_named(f"{key}.roll", step.roll or ""), scope.glossary.definition.checks
        if step.check is None and (step.dice is None or step.against is not None):
            raise fault(key, "a roll needs `dice`, or a `check` with perhaps a number to roll `against`")
        kind = None if step.check is None else checks[known(f"{key}.check", step.check, checks, "a check")]
        at, text = (
            (f"checks.{step.check}.dice", kind.dice) if kind and step.dice is None else (f"{key}.dice", step.dice)
        )
        dice, plus = formula(at, _given(text), scope, "dice"), whole(f"{key}.plus", step.plus or 0, scope)
        against = None if step.against is None else whole(f"{key}.against", step.against, scope)
        levels, notes = _levels(step.check, scope) if step.check else ([], set())
        label = self._named_roll(name, step.called or f"{names.plain(name)} roll", scope, [it for it, _ in levels])
        called, graders = self._found.rolls[name], dict[Any, Any]()

        def perform(frame: Frame) -> None:
            # These are known only once the steps that follow have been compiled.
            counts, faces = f"number {label}" in scope.notes, f"faces {label}" in scope.notes or "faces roll" in notes
            check = Judging(levels, against(frame) if against else None, counts, graders) if levels else None
            frame.values[label] = frame.run.roll(
                frame, name, dice(frame), plus(frame), check, step.called or called, faces
            )

        return perform

    def _draw(self, key: str, step: Step, scope: Scope) -> Perform:
        tables = scope.glossary.definition.tables
        name = known(f"{key}.draw", step.draw or "", tables, "a table")
        if (mark := f"table {name}") in self._routines:
            raise fault(key, f"the table {name} would never end, since it draws from itself")
        scope.glossary.done.add(mark)
        table, at, plus = tables[name], f"tables.{name}", whole(f"{key}.plus", step.plus or 0, scope)
        with at_key(f"{at}.dice"):
            dice = parse_dice(table.dice, "it")
        totals = by_total(f"{at}.rows", {span: span for span in table.rows}, dice, beyond=True)
        texts = {total: table.rows[span].text for total, span in totals.items()}
        called = step.called or f"roll for {names.plain(name)}"
        label = self._named_roll(name, called, scope, [])
        self._routines.append(mark)
        rows = {span: self.all(f"{at}.rows.{span}.steps", row.steps, scope) for span, row in table.rows.items()}
        self._routines.pop()

        def perform(frame: Frame) -> bool | None:
            thrown = frame.values[label] = frame.run.roll(frame, name, dice, plus(frame), None, called, table=texts)
            return rows[totals[min(max(thrown.total, min(totals)), max(totals))]](frame)

        return perform

    def _named_roll(self, name: str, called: str, scope: Scope, levels: list[str]) -> str:
        self._found.rolls.setdefault(name, called)
        scope.define(label := f"{in_formulas(name)}_roll", "roll", levels)
        return label

    def _lose(self, key: str, step: Step, scope: Scope) -> Perform:
        return _changing(key, "lose", step, scope, lambda before, amount: before - max(0, amount))

    def _gain(self, key: str, step: Step, scope: Scope) -> Perform:
        return _changing(key, "gain", step, scope, lambda before, amount: before + max(0, amount))

    def _set(self, key: str, step: Step, scope: Scope) -> Perform:
        return _changing(key, "set", step, scope, lambda before, amount: amount)

    def _wound(self, key: str, step: Step, scope: Scope) -> Perform:
        amount = whole(f"{key}.wound", _given(step.wound), _with_health(key, scope))
        return lambda frame: health.wound(frame, amount(frame))

    def _heal(self, key: str, step: Step, scope: Scope) -> Perform:
        amount = whole(f"{key}.heal", _given(step.heal), _with_health(key, scope))
        return lambda frame: health.heal(frame, amount(frame))

    def _enter(self, key: str, step: Step, scope: Scope) -> Perform:
        name, local = _state(f"{key}.enter", step.enter or "", scope)
        scope.glossary.entered.add(name)
        lasts = None if step.lasts is None else whole(f"{key}.lasts", step.lasts, scope)
        return lambda frame: frame.run.enter(name, frame.here if local else None, lasts(frame) if lasts else None)

    def _leave(self, key: str, step: Step, scope: Scope) -> Perform:
        name, local = _state(f"{key}.leave", step.leave or "", scope)
        return lambda frame: frame.run.leave(name, frame.here if local else None, "leave", frame.rule)

    def _say(self, key: str, step: Step, scope: Scope) -> Perform:
        text = step.say or ""
        inner = (name for name in PLACEHOLDER.findall(text) if name not in PEOPLE_AND_PLACES)
        terms = {name: any_formula(f"{key}.say", name, scope).evaluate for name in inner}

        def perform(frame: Frame) -> None:
            frame.run.say(
                frame, PLACEHOLDER.sub(lambda it: _shown(terms[it[1]](frame)) if it[1] in terms else it[0], text)
            )

        return perform

    def _stop(self, key: str, step: Step, scope: Scope) -> Perform:
        return lambda frame: True

    def _die(self, key: str, step: Step, scope: Scope) -> Perform:
        cause = known(f"{key}.die", step.die or "", scope.glossary.definition.deaths, "one of the `deaths`")
        self._found.deaths.add(cause)
        return lambda frame: frame.run.die(cause, frame.rule, frame.here)


# For each verb: the keys that it needs, and those that it may have.
_VERBS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "then": ((), ()),
    "do": ((), ()),
    "let": (("be",), ()),
    "roll": ((), ("dice", "check", "against", "plus", "called")),
    "draw": ((), ("plus", "called")),
    "lose": (("amount",), ()),
    "gain": (("amount",), ()),
    "set": (("to",), ()),
    "wound": ((), ()),
    "heal": ((), ()),
    "enter": ((), ("lasts",)),
    "leave": ((), ()),
    "say": ((), ()),
    "stop": ((), ()),
    "die": ((), ()),
}


def _verb_of(key: str, step: Step) -> str:
    keys = [name for name, value in structs.asdict(step).items() if value is not None and name not in _ON_ANY_STEP]
    if len(verbs := [name for name in keys if name in _VERBS]) != 1:
        found = f"this has {names.listing(verbs)}" if verbs else f"they are {', '.join(_VERBS)}"
        raise fault(key, f"a step has exactly one verb: {found}")
    needed, allowed = _VERBS[verbs[0]]
    if missing := [name for name in needed if name not in keys]:
        raise fault(key, f"`{verbs[0]}` needs `{missing[0]}`")
    if stray := [name for name in keys if name not in (*verbs, *needed, *allowed)]:
        raise fault(f"{key}.{stray[0]}", f"`{verbs[0]}` does not take it")
    return verbs[0]


def _given(value: Any) -> Any:
    assert value is not None  # `_verb_of` has checked
    return value


def _step(
    act: Perform, holds: Evaluate | None, other: Perform, where: Evaluate | None, rule: str | None, reads_states: bool
) -> Perform:
    """Wrap a verb in the keys that any step may have."""

    def once(frame: Frame) -> bool | None:
        frame.run.spend()
        if reads_states:
            frame.run.settle()
        if where and not where(frame):
            return None
        return act(frame) if holds is None or holds(frame) else other(frame)

    def perform(frame: Frame) -> bool | None:
        outer, frame.rule = (frame.here, frame.rule), rule or frame.rule
        stopped = None
        for location in frame.who.sheet.body if where else [frame.here]:
            frame.here = location
            if stopped := once(frame):
                break
        frame.here, frame.rule = outer
        return stopped

    return perform if where or rule else once


def _repeated(act: Perform, times: Callable[[Frame], int]) -> Perform:
    def perform(frame: Frame) -> bool:
        for _ in range(min(times(frame), limits.REPEATS)):
            frame.run.spend()
            if act(frame):
                return True
        return False

    return perform


def _levels(name: str, scope: Scope) -> tuple[list[tuple[str, Evaluate]], set[str]]:
    """Compile a check's levels, the best first. Also return the notes of what they read."""
    check, own = scope.glossary.definition.checks[name], Scope(scope.glossary, Reach.SHEET)
    scope.glossary.done.add(f"check {name}")
    own.define("roll", "roll")
    own.define("total", "number")
    own.define("target", "number")
    at = f"checks.{name}.levels"
    levels = [(well_named(at, it), formula(f"{at}.{it}", text, own, "flag")) for it, text in check.levels.items()]
    return [*levels, (well_named(f"checks.{name}.otherwise", check.otherwise), lambda frame: True)], own.notes


def _changing(key: str, verb: str, step: Step, scope: Scope, work: Callable[[int, int], int]) -> Perform:
    owner, _, typed = getattr(step, verb).rpartition(".")
    it = scope.glossary
    if not scope.pool(owner or None, in_formulas(typed)):
        pools = [*it.pools.values(), *(f"here.{each}" for each in it.local_pools.values())]
        known(f"{key}.{verb}", getattr(step, verb), pools, "a pool")
    name = (it.local_pools if owner else it.pools)[in_formulas(typed)]
    amount = (
        whole(f"{key}.to", _given(step.to), scope)
        if verb == "set"
        else whole(f"{key}.amount", _given(step.amount), scope)
    )
    return lambda frame: health.change(frame, frame.here if owner else None, name, work, amount(frame))


def _with_health(key: str, scope: Scope) -> Scope:
    definition = scope.glossary.definition
    if not any(pool.health for pool in (*definition.pools.values(), *definition.location.pools.values())):
        raise fault(key, "it needs a pool with `health = true`")
    return scope


def _state(key: str, typed: str, scope: Scope) -> tuple[str, bool]:
    """Return the name of a state that a step may enter or leave, and whether it is a location's."""
    definition = scope.glossary.definition
    states = definition.states | {f"here.{name}": it for name, it in definition.location.states.items()}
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
