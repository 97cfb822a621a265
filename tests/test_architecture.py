"""The parts of the shape that import-linter cannot see."""

import inspect
import re
import typing

import pytest
from msgspec import Struct

import ledger
import projections
from ledger import classic
from tests.compatibility.test_public_names import STATE
from tests.support.pages import ROOT
from wounds import play


@pytest.mark.parametrize("room", ["ledger", "ledger/rules"])
def test_a_room_has_few_loose_modules(room):
    assert len(list((ROOT / room).glob("*.py"))) <= 8


@pytest.mark.parametrize("room", ["ledger/engine", "projections"])
def test_the_engine_and_the_read_side_name_no_rule_and_no_cause_of_death(room):
    # Three causes are also everyday keys, or the names of machines.
    causes = {name for name in classic.causes if name not in ("wound", "tourniquet", "shock")}
    quoted = re.compile("|".join(f"[\"']{name}[\"']" for name in (*classic.rules, *causes)))
    assert [(path.name, it) for path in (ROOT / room).rglob("*.py") for it in quoted.findall(path.read_text())] == []


def types_within(hint, found):
    for part in typing.get_args(hint):
        types_within(part, found)
    if inspect.isclass(hint) and hint.__module__.startswith(("ledger", "projections")) and hint not in found:
        found.add(hint)
        if issubclass(hint, Struct) and not issubclass(hint, ledger.commands.Command):
            for name, each in typing.get_type_hints(hint).items():
                if name in STATE.get(hint, [name]):
                    types_within(each, found)


def test_the_type_of_whatever_the_library_returns_is_exported():
    modules = (ledger, ledger.commands, ledger.corrections, ledger.events, projections, play)
    public = [getattr(module, name) for module in modules for name in module.__all__]
    public += [it for it in vars(ledger.hazards).values() if inspect.isclass(it)]
    methods = [it for name, it in inspect.getmembers(ledger.Campaign) if not name.startswith("_")]
    found = set()
    for function in filter(inspect.isroutine, [*public, *methods]):
        types_within(typing.get_type_hints(function).get("return"), found)
    assert {projections.Chance, ledger.Doom, ledger.Verdict, ledger.Condition} < found
    assert [kind for kind in found if kind not in public] == []
