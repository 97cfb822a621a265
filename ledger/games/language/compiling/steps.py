"""Compiles steps into functions. A routine is compiled afresh wherever it is used, with the names known there."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from ledger.games.language.compiling import changes, rolls
from ledger.games.language.compiling.faults import at_key, fault, known, well_named
from ledger.games.language.compiling.formulas import any_formula, condition, formula, given, whole
from ledger.games.language.compiling.loops import Visit, looped
from ledger.games.language.compiling.scope import Scope
from ledger.games.language.compiling.step import PEOPLE_AND_PLACES, PLACEHOLDER, Perform, StepContext, values_given
from ledger.games.language.compiling.syntax import parsed
from ledger.games.language.compiling.terms import BLANK, type_of
from ledger.games.language.impacts import can, objects_of
from ledger.games.language.play import Frame, Run
from ledger.games.language.play.frame import Evaluate, in_words
from ledger.games.language.schema import Formula, RoutineSpec, StepSpec, in_formulas
from ledger.model import limits, names

_ON_ANY_STEP = ("if", "else", "each", "first", "times", "rule")


def steps(key: str, listed: list[StepSpec], scope: Scope) -> Perform:
    """Compile some steps. What they do is added to the scope's findings."""
    perform = _all(key, listed, scope)
    scope.glossary.book.steps_do |= scope.found.impacts
    return perform


def _all(key: str, listed: list[StepSpec], scope: Scope) -> Perform:
    parts = []
    for number, step in enumerate(listed, 1):
        with scope.glossary.faults.noting(at := f"{key}[{number}]"):
            parts.append(_one(at, step, scope))
            continue
        rolled = (f"{in_formulas(it)}_roll" for it in (step.roll, step.draw) if it)
        scope.glossary.at_fault.update(filter(None, [step.let, step.as_, *rolled]))
    return lambda run, frame: any(part(run, frame) for part in parts)


def _one(key: str, step: StepSpec, outer: Scope) -> Perform:
    verb, scope, loop = _verb_of(key, step), outer.deeper(), None
    if step.each is not None and step.first is not None:
        raise fault(key, "it takes `each` or `first`, and not both")
    # These are compiled before the verb, so that they cannot read a variable that the verb defines.
    if (test := step.first if step.each is None else step.each) is not None:
        with at_key(at := f"{key}.{'first' if step.each is None else 'each'}"):
            visit, scope = looped(parsed(test, scope.file.language), scope)
        loop = _Loop(visit, formula(at, test, scope, "flag"), step.each is None)
    holds, givable = _condition(f"{key}.if", step.if_, scope)
    times = None if step.times is None else whole(f"{key}.times", step.times, scope)
    act = _discreet(verb.compile(StepContext(key, step, scope, _all)), givable)
    # With `first`, the `else` is for when there is none, so no location or instance is meant in it.
    if step.else_ is not None and (holds is None) == (step.first is None):
        raise fault(
            key, "its `else` could be for `if` or for `first`: use `then`" if holds else "it has an `else`, and no `if`"
        )
    other = _all(f"{key}.else", step.else_ or [], scope if step.first is None else outer.deeper())
    rule = step.rule and known(f"{key}.rule", step.rule, scope.file.rules, "a rule of this game")
    # If this step or an earlier one reads a state, the states are brought up to date before this step runs.
    settles = any(isinstance(it, str) for it in objects_of("reads", scope.found.impacts))
    book = scope.glossary.book
    settles = settles or bool(book.moving) or any(it.until for it in book.memory.values())
    # A bare `die` or `enter` does not bring them up to date, so a blow that kills begins no state on the way.
    settles = settles and (scope.is_version_1 or step not in (StepSpec(die=step.die), StepSpec(enter=step.enter)))
    return _wrapped(_repeated(act, times, scope) if times else act, holds, other, loop, rule, settles)


def _condition(key: str, text: Formula | None, scope: Scope) -> tuple[Evaluate | None, set[str]]:
    """Compile a step's `if`, and return it with the states that it reads which an effect can give."""
    if text is None:
        return None, set()
    holds, reads = condition(key, text, scope)
    return holds, {name for name, it in scope.file.states.items() if it.effect and name in reads}


def _discreet(act: Perform, states: set[str]) -> Perform:
    """Keep what a step rolls and says from the players, while a secret effect gives one of these states."""

    def perform(run: Run, frame: Frame) -> bool | None:
        outer = frame.secret
        frame.secret = outer or any(it.secret and it.name in states for it in frame.who.states.values())
        stopped = act(run, frame)
        frame.secret = outer
        return stopped

    return perform if states else act


class _Loop(NamedTuple):
    visit: Visit
    test: Evaluate
    only_the_first: bool


def _wrapped(
    act: Perform, holds: Evaluate | None, other: Perform, loop: _Loop | None, rule: str | None, settles: bool
) -> Perform:
    """Wrap a verb's `act` in the step's `if` (`holds`), `else` (`other`), `each` or `first` (`loop`), and `rule`."""

    def once(run: Run, frame: Frame) -> bool | None:
        run.count_step()
        if settles:
            run.settle()
        return act(run, frame) if holds is None or holds(frame) else other(run, frame)

    def looping(run: Run, frame: Frame) -> bool | None:
        assert loop
        before = frame.here, frame.in_hand
        for _ in loop.visit(frame):
            run.count_step()
            if settles:
                run.settle()
            if not loop.test(frame):
                continue
            stopped = (
                act(run, frame) if holds is None or holds(frame) else not loop.only_the_first and other(run, frame)
            )
            if stopped or loop.only_the_first:
                frame.here, frame.in_hand = before
                return stopped
        frame.here, frame.in_hand = before
        return loop.only_the_first and other(run, frame)

    perform = looping if loop else once

    def citing(run: Run, frame: Frame) -> bool | None:
        outer, frame.rule = frame.rule, rule or frame.rule
        stopped = perform(run, frame)
        frame.rule = outer
        return stopped

    return citing if rule else perform


def _repeated(act: Perform, times: Callable[[Frame], int], scope: Scope) -> Perform:
    most = limits.REPEATS if scope.is_version_1 else limits.DICE

    def perform(run: Run, frame: Frame) -> bool:
        for _ in range(min(times(frame), most)):
            run.count_step()
            if act(run, frame):
                return True
        return False

    return perform


def _then(step: StepContext) -> Perform:
    return _all(f"{step.key}.then", step.spec.then or [], step.scope)


def _choose(step: StepContext) -> Perform:
    """Compile steps of which only one is done: the first whose `if` is true, or that has none."""
    branches: list[tuple[Evaluate | None, Perform]] = []
    for number, it in enumerate(step.spec.choose or [], 1):
        with step.scope.glossary.faults.noting(at := f"{step.key}.choose[{number}]"):
            if it.else_ is not None or it.each is not None or it.first is not None:
                raise fault(at, "a step to `choose` takes no `else`, `each` or `first`: put those inside a `then`")
            holds, givable = _condition(f"{at}.if", it.if_, step.scope)
            branches.append((holds, _discreet(_one(at, replace(it, if_=None), step.scope), givable)))
    return lambda run, frame: next((act(run, frame) for holds, act in branches if not holds or holds(frame)), None)


def _parts(step: StepContext) -> Perform:
    """Compile steps that are done for each part of a blow, with its own `damage` and `type`."""
    variables = step.scope.variables
    if not ("damage" in variables and "type" in variables and variables["type"].choices):
        raise fault(step.key, "only a blow has parts, and `hit` needs an option `type` with `choices` for them")
    step.scope.found.has_parts = True
    each = _all(f"{step.key}.parts", step.spec.parts or [], step.scope)

    def perform(run: Run, frame: Frame) -> bool:
        whole = {name: frame.values.get(name, "") for name in ("damage", "type")}
        for damage, kind in run.parts:
            frame.values.update(damage=damage, type=kind or whole["type"])
            if each(run, frame):
                return True
        frame.values.update(whole)
        return False

    return perform


def _do(step: StepContext) -> Perform:
    name = known(f"{step.key}.do", step.spec.do or "", step.scope.file.routines, "a routine")
    routine, scope = step.scope.file.routines[name], step.inside("routines", name)
    if isinstance(routine, RoutineSpec):
        return _with_own_names(step, name, routine, replace(scope, variables=dict(scope.variables)))
    if step.spec.with_ is not None or step.spec.as_ is not None:
        raise fault(
            step.key, f"{name} is only a list of steps: write it as [routines.{name}] to give it `takes` or `gives`"
        )
    return _all(f"routines.{name}", routine, scope)


def _with_own_names(step: StepContext, name: str, routine: RoutineSpec, inner: Scope) -> Perform:
    """Compile a routine that reads its caller's names, and changes none of them."""
    at, result_name = f"routines.{name}", step.spec.as_
    terms = values_given(f"{step.key}.with", step.spec.with_ or {}, routine.takes, f"{name} takes", step.scope)
    taken: dict[str, Evaluate] = {}
    for each, declared in routine.takes.items():
        kind, label = type_of(declared), in_formulas(well_named(f"{at}.takes.{each}", each))
        same_name = inner.variables.pop(label, None)  # what the step does not give, the caller's own name does
        term = terms.get(each) or (same_name and given(f"{step.key}.with.{each}", label, step.scope, kind))
        with at_key(f"{at}.takes.{each}"):
            inner.define(label, kind, term.choices if term else (), term.name if term and kind == "roll" else "")
        taken[label] = term.evaluate if term else lambda frame, blank=BLANK[kind]: blank  # type: ignore[misc]
    body = _all(f"{at}.steps", routine.steps, inner)
    result = None if routine.gives is None else any_formula(f"{at}.gives", routine.gives, inner, keeps_a_roll=True)
    if result_name is not None:
        if result is None:
            raise fault(f"{step.key}.as", f"{name} has no result to name: give it `gives`")
        step.define("as", result_name, result.type, result.choices, result.name if result.type == "roll" else "")

    def perform(run: Run, frame: Frame) -> bool | None:
        callers, frame.values = frame.values, frame.values | {label: value(frame) for label, value in taken.items()}
        if not (stopped := body(run, frame)) and result and result_name:
            run.settle()
            callers[result_name] = result.evaluate(frame)
        frame.values = callers
        return stopped

    return perform


def _let(step: StepContext) -> Perform:
    assert step.spec.be is not None
    name, term = step.spec.let or "", any_formula(f"{step.key}.be", step.spec.be, step.scope)
    step.define("let", name, term.type, term.choices)
    return lambda run, frame: frame.values.update({name: term.evaluate(frame)})


def _say(step: StepContext) -> Perform:
    text = step.spec.say or ""
    inner = (name for name in PLACEHOLDER.findall(text) if name not in PEOPLE_AND_PLACES)
    terms = {name: any_formula(f"{step.key}.say", name, step.scope) for name in inner}
    # A text may be one that the referee typed. It is kept apart, so that braces in it are never filled in.
    texts = {name: f"text{n}" for n, (name, it) in enumerate(terms.items(), 1) if it.type == "word" and not it.choices}
    texts = {} if step.scope.is_version_1 else texts

    def perform(run: Run, frame: Frame) -> None:
        values: dict[str, Any] = {}

        def filled(found: Any) -> str:
            if (term := terms.get(found[1])) is None:
                return str(found[0])
            if (kept_as := texts.get(found[1])) is None:
                return in_words(term.evaluate(frame))
            values[kept_as] = in_words(term.evaluate(frame))
            return f"{{{kept_as}}}"

        run.say(frame, PLACEHOLDER.sub(filled, text), values)

    return perform


def _die(step: StepContext) -> Perform:
    cause = known(f"{step.key}.die", step.spec.die or "", step.scope.file.deaths, "one of the `deaths`")
    step.scope.found.impacts |= can("kills", cause)
    return lambda run, frame: run.die(cause, frame.rule, frame.here)


class _Verb(NamedTuple):
    compile: Callable[[StepContext], Perform]
    needs: str | None = None  # the key that it cannot do without
    may_have: tuple[str, ...] = ()


_VERBS = {
    "then": _Verb(_then),
    "choose": _Verb(_choose),
    "parts": _Verb(_parts),
    "do": _Verb(_do, may_have=("with", "as")),
    "let": _Verb(_let, "be"),
    "roll": _Verb(rolls.roll, may_have=("dice", "on", "check", "against", "plus", "called")),
    "draw": _Verb(rolls.draw, may_have=("dice", "on", "plus", "called")),
    "lose": _Verb(changes.lose, "amount"),
    "gain": _Verb(changes.gain, "amount"),
    "set": _Verb(changes.set_, "to"),
    "wound": _Verb(changes.wound, may_have=("pools", "as")),
    "heal": _Verb(changes.heal, may_have=("pools",)),
    "enter": _Verb(changes.enter, may_have=("lasts", "with")),
    "leave": _Verb(changes.leave),
    "say": _Verb(_say),
    "stop": _Verb(lambda step: lambda run, frame: True),
    "die": _Verb(_die),
}


def _verb_of(key: str, step: StepSpec) -> _Verb:
    """Return a step's one verb. Raises a fault if the step's other keys do not go with that verb."""
    filled = (name.removesuffix("_") for name, value in asdict(step).items() if value is not None)
    keys = [name for name in filled if name not in _ON_ANY_STEP]
    if len(found := [name for name in keys if name in _VERBS]) > 1:
        apart = ", ".join(f"{{ {it} = ... }}" for it in found)
        raise fault(key, f"a step has exactly one verb, and this has {names.listing(found)}: write then = [{apart}]")
    if not found:
        raise fault(key, f"a step has exactly one verb: they are {', '.join(_VERBS)}")
    name, verb = found[0], _VERBS[found[0]]
    if verb.needs and verb.needs not in keys:
        raise fault(key, f"`{name}` needs `{verb.needs}`")
    own = [it for it in (verb.needs, *verb.may_have) if it]
    if stray := [it for it in keys if it not in (name, *own)]:
        takes = names.listing([f"`{it}`" for it in (*own, *_ON_ANY_STEP)])
        raise fault(f"{key}.{stray[0]}", f"`{name}` does not take it: it takes {takes}")
    return verb
