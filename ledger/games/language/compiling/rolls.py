"""Compiles the steps that roll dice: `roll` and `draw`."""

import re
from bisect import bisect_right
from typing import Any

from msgspec.structs import replace

from ledger.games.language.compiling.changes import entering
from ledger.games.language.compiling.faults import at_key, fault, known, well_named
from ledger.games.language.compiling.formulas import formula
from ledger.games.language.compiling.ranges import by_total
from ledger.games.language.compiling.scope import Access, Scope
from ledger.games.language.compiling.step import Perform, StepContext
from ledger.games.language.play import Frame, Run
from ledger.games.language.play.checks import Judging
from ledger.games.language.play.frame import Evaluate
from ledger.games.language.play.recorder import Purpose
from ledger.games.language.schema import RowSpec, TableSpec, in_formulas
from ledger.model import names
from ledger.model.dice import dice_of
from ledger.model.notation import parse_dice


def roll(step: StepContext) -> Perform:
    key, it, scope, _ = step
    name = well_named(f"{key}.roll", it.roll or "")
    if it.check is None and (it.dice is None or it.against is not None):
        raise fault(key, "a roll needs `dice`, or a `check` with perhaps a number to roll `against`")
    if it.check is not None:
        known(f"{key}.check", it.check, scope.file.checks, "a check")
    dice = _own_dice(step) or formula(f"checks.{it.check}.dice", scope.file.checks[it.check or ""].dice, scope, "dice")
    plus, against = step.whole("plus"), None if it.against is None else step.whole("against")
    levels, tests, reads_faces = _levels(it.check, scope) if it.check else ((), [], False)
    formulas = scope.file.checks[it.check].levels.values() if it.check else ()
    if against is None and any(re.search(r"\btarget\b", str(text)) for text in formulas):
        replace(scope, key=key).remark(f"the check {it.check} reads `target`, which is 0 unless the step has `against`")
    called = it.called or scope.found.rolls.get(name) or f"{names.plain(name)} {'roll' if it.on is None else 'result'}"
    label, graders, veiled = _named(step, name, called, levels), dict[Any, Any](), _has_read_a_secret(scope)

    def perform(run: Run, frame: Frame) -> None:
        # Looked up during play, since what later steps read of this roll is not known until they are compiled.
        read_later = label in scope.found.reads_total, label in scope.found.reads_faces
        check = Judging(levels, tests, against(frame) if against else None, *read_later, graders) if levels else None
        purpose = Purpose(name, called, check, with_faces=reads_faces or read_later[1], veiled=veiled)
        frame.values[label] = run.roll(frame, dice(frame), plus(frame), purpose)

    return perform


def draw(step: StepContext) -> Perform:
    key, it, scope, _ = step
    name = known(f"{key}.draw", it.draw or "", scope.file.tables, "a table")
    table, at, plus = scope.file.tables[name], f"tables.{name}", step.whole("plus")
    with at_key(f"{at}.dice"):
        usual = None if table.dice is None else parse_dice(table.dice, "it")
    if it.dice is not None:
        scope.require_version_2("`dice` on a `draw`")
    if (own := _own_dice(step)) is None and usual is None:
        raise fault(key, f"the table {name} has no `dice`, so give this step `dice`, or a number to draw `on`")
    dice: Evaluate = own or (lambda frame: usual)
    spans = {}
    with scope.glossary.faults.noting():
        spans = by_total(f"{at}.rows", {span: span for span in table.rows}, usual, beyond=True)
    veiled = _has_read_a_secret(scope)
    totals, called = sorted(spans), it.called or f"{'roll' if it.on is None else 'result'} for {names.plain(name)}"
    label, inside = _named(step, name, called, ()), step._replace(scope=step.inside("tables", name))
    rows = {span: _row(inside._replace(key=f"{at}.rows.{span}"), name, table, row) for span, row in table.rows.items()}

    def span_of(total: int) -> str:  # a total that no row has takes the nearest row below it, or else the first
        return spans[totals[max(0, bisect_right(totals, total) - 1)]]

    def perform(run: Run, frame: Frame) -> bool | None:
        with_faces = label in scope.found.reads_faces and not scope.is_version_1
        purpose = Purpose(name, called, None, with_faces, lambda total: table.rows[span_of(total)].text, veiled)
        thrown = frame.values[label] = run.roll(frame, dice(frame), plus(frame), purpose)
        return rows[span_of(thrown.total)](run, frame)

    return perform


def _has_read_a_secret(scope: Scope) -> bool:
    """Return whether the steps so far read a hidden state, or its penalties, which a roll's numbers could give away."""
    return any(("reads", state) in scope.found.impacts for state in scope.glossary.book.secret_states)


def _row(step: StepContext, name: str, table: TableSpec, row: RowSpec) -> Perform:
    """Compile what one row does: it enters the table's state, with the row's text as its first, and has its steps."""
    state = table.enters if row.enters is True else row.enters or None
    if state is None and row.with_:
        raise fault(f"{step.key}.with", "it gives values to the state that the table `enters`, and there is none")
    key, values = (
        (f"tables.{name}.enters", table.with_ | row.with_) if row.enters is True else (f"{step.key}.enters", row.with_)
    )
    enter = state and entering(step, key, state, values, text=row.text)
    rest = step.nested(f"{step.key}.steps", row.steps, step.scope)
    return (lambda run, frame: enter(run, frame) or rest(run, frame)) if enter else rest


def _own_dice(step: StepContext) -> Evaluate | None:
    """Compile the dice that a step has in place of its check's or its table's. A number to go `on` is dice too."""
    if step.spec.on is None:
        return None if step.spec.dice is None else formula(f"{step.key}.dice", step.spec.dice, step.scope, "dice")
    if step.spec.dice is not None:
        raise fault(step.key, "it takes `dice` or `on`, and not both")
    number = step.whole("on")
    return lambda frame: dice_of((), number(frame), floored=False)


def _named(step: StepContext, name: str, called: str, levels: tuple[str, ...]) -> str:
    """Make a roll one that can be typed, and return the variable that holds its result."""
    if step.spec.on is None:
        step.scope.found.rolls.setdefault(name, called)
    step.scope.define(label := f"{in_formulas(name)}_roll", "roll", levels)
    return label


def _levels(name: str, scope: Scope) -> tuple[tuple[str, ...], list[Evaluate], bool]:
    """Compile a check: the names of its levels, their formulas, and whether those look at the single dice."""
    check, own = scope.file.checks[name], Scope(scope.glossary, Access.SHEET)
    scope.glossary.book.used.add(("checks", name))
    own.define("roll", "roll")
    own.define("total", "number")
    own.define("target", "number")
    at = f"checks.{name}.levels"
    levels = (*(well_named(at, it) for it in check.levels), well_named(f"checks.{name}.otherwise", check.otherwise))
    tests = [formula(f"{at}.{it}", text, own, "flag") for it, text in check.levels.items()]
    scope.found.impacts |= own.found.impacts  # they can read a maximum, which may move
    return levels, [*tests, lambda frame: True], bool(own.found.reads_faces)
