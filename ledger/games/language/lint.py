"""What a new file is refused for, although it compiles: names that are taken, and parts that never come into play.

These checks may grow with each release, so a game that a campaign has stored is never put through them.
"""

from collections.abc import Iterable, Iterator, Mapping

from ledger.games.language.play import Book
from ledger.games.language.schema import InputSpec
from ledger.model.bodies import EVERYTHING, ROLLED


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMANDS = _words(
    """init add edit rename reveal hide retire return house-rules session games activity turn wait rest afflict heal
    cure kill miracle note run undo redo amend insert retract fork diff merge status advice outlook history states log
    replay autopsy stats rules export import verify serve demo completion help act plug-in"""
)
_EVERYWHERE = _words("name command note dry-run json as-json verbose help time example from-file from-plugin new by")
OPTIONS = _EVERYWHERE | _words("location location-roll damage weapon ignore-armor medic wound with-care")
STATS = _EVERYWHERE | _words(
    "npc count first mook hidden body from row rows only without column sheet side ally player alias newcomers"
)
SETTINGS = _words("dice start turn rest-grace afflictions preset players-roll calendar")
_STATES = _words("state life condition")


def faults(book: Book) -> Iterator[tuple[str, str]]:
    """Yield each key that is at fault, and why."""
    it = book.definition
    tables: dict[str, tuple[Iterable[str], frozenset[str]]] = {
        "settings": (it.settings, SETTINGS),
        "states": (it.states, _STATES),
        "location.levels": (it.location.levels, _STATES),
        "location.states": (it.location.states, _STATES),
        "stats": (it.stats, STATS),
        "deaths": (it.deaths, _words("referee unknown")),
        "actions": (it.actions, COMMANDS),
    }
    for name, body in it.bodies.items():
        tables[f"bodies.{name}.locations"] = body.locations, frozenset([ROLLED, EVERYTHING])
    for table, (listed, taken) in tables.items():
        for name in (name for name in listed if name in taken):
            yield f"{table}.{name}", f"{name!r} is a word that Wound Ledger uses itself: choose another name"
    yield from _clashing_flags("stats", it.stats, STATS)
    for name, action in it.actions.items():
        yield from _clashing_flags(f"actions.{name}.options", action.options, OPTIONS)
    yield from _unused(book)


def _clashing_flags(table: str, inputs: Mapping[str, InputSpec], taken: frozenset[str]) -> Iterator[tuple[str, str]]:
    for name, it in inputs.items():
        for flag in (flag for flag in (name, *it.also) if flag in taken):
            yield f"{table}.{name}", f"--{flag} clashes with an option of Wound Ledger's own: choose another"


def _unused(book: Book) -> Iterator[tuple[str, str]]:
    """Yield what can never come into play. Such a part is most likely a slip, and may never have been checked."""
    it = book.definition
    for state in book.states.values():
        if not (state.is_level or state.begins or ("enters", state.name) in book.steps_do):
            advice = "nothing enters it: give it `while` or `when`, or a step that does"
            yield f"{'location.states' if state.local else 'states'}.{state.name}", advice
    for table, verb in {"routines": "does", "tables": "draws from", "checks": "rolls"}.items():
        for name in getattr(it, table):
            if (table, name) not in book.used:
                yield f"{table}.{name}", f"no step {verb} it"
