"""Checks the names that a file chooses: that each can be typed, and that no two things have one."""

import re
from collections.abc import Iterable

from ledger.games.language import schema
from ledger.games.language.compiling.attributes import OF_EVERY_STATE
from ledger.games.language.compiling.faults import Faults, fault, well_named
from ledger.games.language.compiling.functions import FUNCTIONS
from ledger.games.language.compiling.inputs import SLUG
from ledger.games.language.compiling.scope import BUILT_IN
from ledger.games.language.compiling.step import PEOPLE_AND_PLACES
from ledger.games.language.play import ABSENT
from ledger.games.language.schema import in_formulas

_RULE_ID = re.compile(r"[A-Z]{1,3}[0-9]{1,3}")


def check_names(it: schema.Definition, faults: Faults) -> None:
    if not SLUG.fullmatch(it.name):
        faults.note("name", "a game's name has up to 40 small letters, digits and dashes")
    for id in it.rules:
        if not _RULE_ID.fullmatch(id) or re.fullmatch(r"G[0-9]+", id):
            faults.note(f"rules.{id}", "an id is capitals and a number, such as W1. G is for the rules of every game")
    tables: dict[str, Iterable[str]] = {f"rules.{id}.rulings": rule.rulings for id, rule in it.rules.items()}
    tables |= {name: getattr(it, name) for name in ("bodies", "checks", "tables", "routines", "deaths", "actions")}
    tables |= {"rests": it.rests, "lookups": it.lookups}
    taken: dict[str, Iterable[str]] = {"lookups": FUNCTIONS}
    for table, states in (("states", it.states), ("location.states", it.location.states)):
        for name, state in states.items():
            tables[key := f"{table}.{name}.carries"] = state.carries
            taken[key] = (*OF_EVERY_STATE, *PEOPLE_AND_PLACES)
    for table, listed in tables.items():
        for name in listed:
            with faults.noting():
                if well_named(key := f"{table}.{name}", name) in taken.get(table, ()):
                    raise fault(key, f"{name!r} is a word that formulas use: choose another name")
    _check_those_of_formulas(it, faults)


def _check_those_of_formulas(it: schema.Definition, faults: Faults) -> None:
    local = it.location
    tables: dict[str, Iterable[str]] = {
        "settings": it.settings, "derived": it.derived, "states": it.states, "location.levels": local.levels,
        "location.states": local.states, "memory": it.memory, "location.memory": local.memory,
        "rests": [f"{name}-rest" for name in it.rests],
        "pools": it.pools, "location.pools": local.pools, "stats": it.stats,
    }  # fmt: skip
    taken: dict[str, str] = {}
    for table, listed in tables.items():
        for name in listed:
            # A pool's name may also be that of a location's pool, and of a stat, which is usually the pool's `max`.
            may_share = taken.get(name, "").endswith("pools") and table in ("location.pools", "stats")
            with faults.noting():
                well_named(key := f"{table}.{name}", name)
                if name in taken and not may_share:
                    raise fault(key, f"{taken[name]}.{name} has that name already")
                # A state may be named for what it does. In a formula, the name then covers every state that does so.
                is_its_flag = table == "states" and it.language > 1 and getattr(it.states[name], name, None) is True
                if (what := BUILT_IN.get(in_formulas(name))) and not is_its_flag:
                    raise fault(key, f"{name!r} is {what} already: choose another name")
                if name == ABSENT and name in it.every_state:
                    raise fault(key, f"{name!r} is a word that Wound Ledger uses itself: choose another name")
            taken[name] = table
