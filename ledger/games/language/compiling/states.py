"""Compiles a file's states and levels, with their timers, and notes what sets each off."""

import ast
from collections.abc import Callable
from typing import Any

from ledger.games.language import schema
from ledger.games.language.compiling.completing import AwaitedRest
from ledger.games.language.compiling.faults import Faults, fault, known, well_named
from ledger.games.language.compiling.formulas import compiled_as, formula, seconds, whole
from ledger.games.language.compiling.scope import Access, Glossary, Scope
from ledger.games.language.compiling.step import PEOPLE_AND_PLACES, check_sentence
from ledger.games.language.compiling.steps import steps
from ledger.games.language.compiling.syntax import parsed
from ledger.games.language.compiling.turns import on_turn, timers_of_due
from ledger.games.language.impacts import NOTHING, SHEET, can, objects_of, opposite
from ledger.games.language.play import Frame
from ledger.games.language.play import book as compiled
from ledger.games.language.play.frame import Evaluate
from ledger.games.language.schema import in_formulas
from ledger.model.gametime import DAY

_CADENCES = ("after", "every", "rest_days", "rest", "turn")


def cited(key: str, id: str, glossary: Glossary) -> str:
    """Return the id of the rule that a part cites, and note a fault if there is no such rule."""
    with glossary.faults.noting():
        known(f"{key}.rule", id, glossary.book.definition.rules, "a rule of this game")
    return id


class StateCompiler:
    def __init__(self, glossary: Glossary) -> None:
        self._glossary, self._book, self._faults = glossary, glossary.book, glossary.faults
        self.rolls: dict[str, str] = {}  # those of `on_enter` and `on_leave`; any action can type them

    def state(
        self, key: str, name: str, it: schema.LevelSpec, *, local: bool, is_a_rest: bool = False
    ) -> compiled.State:
        def scope(access: Access) -> Scope:
            return Scope(self._glossary, access, here=local, in_hand=frozenset([name]))

        cited(key, it.rule, self._glossary)
        self._check_sentences(key, it)
        beginning, ending, entering, leaving = (
            scope(Access.STATE),
            scope(Access.STATE),
            scope(Access.STEPS),
            scope(Access.STEPS),
        )
        begins, ends = self._when_it_holds(key, name, it, beginning, ending)
        on_enter = steps(f"{key}.on_enter", it.on_enter, entering)
        on_leave = steps(f"{key}.on_leave", it.on_leave, leaving)
        self.rolls |= entering.found.rolls | leaving.found.rolls
        timers, penalties, own = list[compiled.StateTimer](), {}, scope(Access.STATE)
        with self._faults.noting():
            timers += timers_of_due(f"{key}.due", name, it.due, scope(Access.STATE)) if it.due else []
        for number, timer in enumerate(it.timers, 1):
            with self._faults.noting():
                at = key if is_a_rest else f"{key}.timers[{number}]"
                timers.append(self._timer(at, name, timer, it.rule, timing := scope(Access.STEPS), scope(Access.STEPS)))
                own.found.impacts |= timing.found.impacts
        for what, text in it.penalties.items():
            with self._faults.noting():
                well_named(at := f"{key}.penalties.{what}", what)
                penalties[what] = whole(at, text, own)
        link, enters, leaves = self._book.link, can("enters", name), can("leaves", name)
        raised_by = beginning.found.raised_by
        link(enters, entering.found.impacts)
        link(leaves, leaving.found.impacts)
        if it.while_ is not None:
            link(raised_by, enters)
            link(opposite(raised_by), leaves)
        else:  # left while `when` still holds, it begins again; entered while `until` holds, it ends again
            link(raised_by | leaves if begins else NOTHING, enters)
            link(ending.found.raised_by | enters if ends else NOTHING, leaves)
        watched = objects_of("reads", beginning.found.impacts | ending.found.impacts) | {name}
        return compiled.State(
            name,
            it,
            local,
            begins,
            ends,
            raised_by,
            watched,
            on_enter,
            on_leave,
            timers,
            penalties,
            own.found.impacts,
            name in self._book.secret_states,
            self._usual_time(key, it, scope(Access.STEPS), local=local),
            self._open_to(it),
        )

    def _usual_time(
        self, key: str, it: schema.LevelSpec, scope: Scope, *, local: bool
    ) -> Callable[[Frame], int] | None:
        if it.effect and (local or it.several or it.hidden or it.while_ is not None):
            why = "`effect` cannot give a location's state, or one with `while`, `several` or `hidden`"
            self._faults.note(f"{key}.effect", why)
        if it.lasts is not None and not it.effect:
            self._faults.note(
                f"{key}.lasts", "it is how long `effect` gives the state for, so it needs `effect = true`"
            )
        return None if it.lasts is None else seconds(f"{key}.lasts", it.lasts, scope)

    def _open_to(self, it: schema.LevelSpec) -> Evaluate | None:
        """Compile the first test of `while = "A and B"`, if it reads only the sheet.

        A forecast can then ignore the state for a character whose sheet fails that test.
        """
        glossary, found = self._glossary, None
        if self._book.language == 1 or " and " not in str(it.while_):
            return None
        glossary.faults = Faults()  # a test that reads more than the sheet is no fault of the file's
        with glossary.faults.noting("while"):
            match parsed(str(it.while_), self._book.language):
                case ast.BoolOp(ast.And(), [first, *_]):
                    test = compiled_as("flag", first, scope := Scope(glossary, Access.SHEET))
                    found = test if objects_of("reads", scope.found.impacts) <= {SHEET} else None
        glossary.faults = self._faults
        return found

    def link_levels(self) -> None:
        """A location is at the last level whose formula holds, so the worse levels also begin and end a level."""
        worse = NOTHING  # what can make a worse level's formula true
        for level in reversed(self._book.levels):
            self._book.link(level.raised_by | opposite(worse), can("enters", level.name))
            self._book.link(opposite(level.raised_by) | worse, can("leaves", level.name))
            worse |= level.raised_by

    def _check_sentences(self, key: str, it: schema.LevelSpec) -> None:
        values = list(map(in_formulas, it.carried))
        sentences = {"begins": PEOPLE_AND_PLACES, "ends": PEOPLE_AND_PLACES, "called": ()}
        for name, placeholders in (sentences | ({"signs": ()} if values else {})).items():
            with self._faults.noting():
                check_sentence(f"{key}.{name}", getattr(it, name, None), (*placeholders, *values))

    def _when_it_holds(
        self, key: str, name: str, it: schema.LevelSpec, beginning: Scope, ending: Scope
    ) -> tuple[Evaluate | None, Evaluate | None]:
        """Compile the formulas by which a state begins and ends by itself."""
        holds = None if it.while_ is None else formula(f"{key}.while", it.while_, beginning, "flag")
        if not isinstance(it, schema.StateSpec):
            is_first = name == next(iter(self._book.definition.location.levels))
            if is_first and it != schema.LevelSpec(it.rule, begins=it.begins):
                self._faults.note(
                    key, "the first level is that of an unhurt location, and has only `rule` and `begins`"
                )
            if not is_first and holds is None:
                self._faults.note(key, "it needs `while`")
            return holds, None
        if it.several and (holds or it.when is not None):
            self._faults.note(key, "only steps can enter a state `several` times, so it takes no `while` or `when`")
        if holds is None:
            when = None if it.when is None else formula(f"{key}.when", it.when, beginning, "flag")
            return when, None if it.until is None else formula(f"{key}.until", it.until, ending, "flag")
        if it.when is not None or it.until is not None or it.lasting:
            self._faults.note(key, "`while` says when it begins and ends, so it takes no `when`, `until` or `lasting`")
        return holds, lambda frame: not holds(frame)

    def _timer(
        self, key: str, state: str, it: schema.TimerSpec, rule: str, timing: Scope, acting: Scope
    ) -> compiled.StateTimer:
        if len(given := [name for name in _CADENCES if getattr(it, name) is not None]) != 1:
            raise fault(key, "a timer has one of `after`, `every`, `rest_days`, `rest` and `turn`")
        if it.turn:
            perform = steps(f"{key}.steps", it.steps, acting)
            return on_turn(it.turn, perform, acting.found.impacts, cited(key, it.rule or rule, self._glossary))
        name, text = given[0], getattr(it, given[0])
        number = (whole if name == "rest_days" else seconds)(f"{key}.{name}", text, timing)
        length = (lambda frame: max(1, number(frame)) * DAY) if name == "rest_days" else number
        perform, rule = steps(f"{key}.steps", it.steps, acting), cited(key, it.rule or rule, self._glossary)
        cadence: Any = "rested" if isinstance(it, AwaitedRest) else "rest_days" if name == "rest" else name
        rolled, label = bool(timing.found.throws), f"{name.replace('_', ' ')} {text}"
        follows_values = not rolled and ("reads", state) in timing.found.impacts and not timing.is_version_1
        varies = rolled or timing.found.impacts
        period = (
            (lambda frame: DAY)
            if name == "rest_days" or cadence == "rested"
            else (lambda frame: 1)
            if varies
            else lambda frame: max(1, number(frame))
        )
        return compiled.StateTimer(
            cadence, text, length, rolled, perform, acting.found.impacts, rule, follows_values, period, label
        )
