"""Finds what `each`, `first`, `any(...)` and their like go over: the locations, or the instances of one state."""

import ast
from collections.abc import Callable, Iterator
from typing import TypeAlias

from msgspec.structs import replace

from ledger.games.language.compiling.scope import Scope
from ledger.games.language.play import Frame

LOOPING = ("any", "all", "count", "sum", "most")
# Turns a frame to each location or instance in turn. The caller puts it back.
Visit: TypeAlias = Callable[[Frame], Iterator[None]]


def looped(node: ast.expr, scope: Scope) -> tuple[Visit, Scope]:
    """Return the way to go over what a formula is about, and the scope in which to compile it.

    It is about a state that is held several times if it is that state's name, or reads what the state carries.
    """
    parts = list(_parts(node))
    owners = [node, *(it.value for it in parts if isinstance(it, ast.Attribute) and it.attr != "count")]
    reads_here = any(isinstance(it, ast.Name) and it.id in ("here", "at") for it in parts)
    for state, local in filter(None, map(scope.state, owners)):
        is_meant_already = state in scope.in_hand and reads_here and not local
        if scope.file.every_state[state].several and not is_meant_already:
            scope.signed(0).read(state)
            return _instances(state), replace(scope, here=scope.here or local, in_hand=scope.in_hand | {state})
    return _locations, replace(scope, here=True)


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and all within it, except what another loop goes over."""
    if not (isinstance(node, ast.Call) and getattr(node.func, "id", "") in LOOPING):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _parts(child)


def _locations(frame: Frame) -> Iterator[None]:
    for location in frame.who.sheet.body:
        frame.here = location
        yield


def _instances(state: str) -> Visit:
    def visit(frame: Frame) -> Iterator[None]:
        for held in [it for it in frame.who.states.values() if it.name == state]:
            if held.key in frame.who.states:  # the steps for an earlier one may have ended it
                frame.at(held)
                yield

    return visit
