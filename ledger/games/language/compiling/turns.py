"""Compiles the timers that run on their bearer's turn, and those by which an action falls due."""

from ledger.games.language.compiling import inputs
from ledger.games.language.compiling.faults import fault, known
from ledger.games.language.compiling.scope import Access, Scope
from ledger.games.language.compiling.step import Perform
from ledger.games.language.compiling.steps import steps
from ledger.games.language.impacts import Impacts
from ledger.games.language.play import Frame, Run
from ledger.games.language.play.book import StateTimer
from ledger.games.language.schema import in_formulas
from ledger.model.fight import Edge


def on_turn(edge: Edge, perform: Perform, impacts: Impacts, rule: str) -> StateTimer:
    def length(frame: Frame) -> int:
        return frame.rules.turn

    label = f"at the {edge} of each turn"
    return StateTimer("every", edge, length, False, perform, impacts, rule, False, length, label, edge)


def timers_of_due(key: str, state: str, name: str, scope: Scope) -> list[StateTimer]:
    """Compile the timers by which an action falls due at a turn's start, and is done at its end if it still is."""
    action, at = scope.file.actions[known(key, name, scope.file.actions, "an action")], f"actions.{name}"
    if not action.own or action.location or any(option.required for option in action.options.values()):
        raise fault(key, "an action that falls due is the character's `own`, with no location or required option")
    defaults = inputs.options(f"{at}.options", action.options, scope)
    scope.access = Access.STEPS
    do = steps(f"{at}.steps", action.steps, scope)

    def fall_due(run: Run, frame: Frame) -> None:
        run.set_due(frame.in_hand[state], due=True)

    def do_if_due(run: Run, frame: Frame) -> bool | None:
        if not frame.in_hand[state].due:
            return None
        run.set_due(frame.in_hand[state], due=False)
        for option, default in defaults.items():
            frame.values[in_formulas(option)] = default(frame)
        return do(run, frame)

    impacts = scope.found.impacts
    return [on_turn("start", fall_due, impacts, action.rule), on_turn("end", do_if_due, impacts, action.rule)]
