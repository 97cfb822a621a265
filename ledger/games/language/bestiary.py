"""The creatures of a game that is a file: those of a list that ships, and the file's own."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import tomli

from ledger.engine.decide import decide
from ledger.engine.game import Game
from ledger.engine.gate import command_from
from ledger.engine.world import World
from ledger.games.language.compiling.faults import Faults, fault, known
from ledger.games.language.schema import Definition, in_formulas
from ledger.model import grammar, names
from ledger.model.creature import Creature

_BESIDES_STATS = ("body", "note")


def creatures(file: Definition) -> list[Creature]:
    """Return a file's creatures. One of its own takes the place of a shipped one of the same name."""
    shipped = _shipped(file.bestiary.includes) if file.bestiary.includes else {}
    listed = {names.words_of(name): (name, it) for name, it in (*shipped.items(), *file.bestiary.creatures.items())}
    return [_creature(file, name, written) for name, written in listed.values()]


def predates_its_bestiary(file: Definition) -> bool:
    """Return whether a file is a copy of a shipped game from before that game had creatures and paths for records."""
    return file.name in _lists() and not file.bestiary.includes


def follows(file: Definition) -> dict[str, list[str]]:
    """Return `bestiary.follows` by the names of the fields of `add`."""
    return {in_formulas(key): list(map(in_formulas, it)) for key, it in file.bestiary.follows.items()}


def check(game: Game, file: Definition, faults: Faults) -> None:
    """Note each fault in a new file's `bestiary`. Each of its own creatures is added to an empty campaign."""
    if file.bestiary.includes:
        with faults.noting():
            known("bestiary.includes", file.bestiary.includes, _lists(), "a game whose creatures ship")
    for name in file.bestiary.summary:
        with faults.noting():
            known("bestiary.summary", name, file.stats, "a stat")
    for name in (it for stat, sources in file.bestiary.follows.items() for it in (stat, *sources)):
        with faults.noting():
            known("bestiary.follows", name, [*file.stats, "body"], "a stat")
    for name, written in file.bestiary.creatures.items():
        with faults.noting(key := f"bestiary.creatures.{name}"):
            if not names.words_of(name):
                raise fault(key, "its name needs a letter or a digit")
            for stat in written:
                known(key, stat, [*file.stats, *_BESIDES_STATS], "a stat")
            stats = _creature(file, name, written).stats
            decide(World(game), command_from(game, stats | {"command": "add", "name": name}), 1)


def _lists() -> dict[str, Traversable]:
    return {it.name.removesuffix(".toml"): it for it in files("ledger.games.library").joinpath("creatures").iterdir()}


@cache
def _shipped(name: str) -> dict[str, dict[str, Any]]:
    return tomli.loads(found.read_text("utf-8"))["creatures"] if (found := _lists().get(name)) else {}


def _creature(file: Definition, name: str, written: Mapping[str, Any]) -> Creature:
    """Make a creature with the stats that this game has, since a game that extends another may have removed some."""
    stats = {in_formulas(key): it for key, it in written.items() if key in file.stats or key == "body"}
    note = written.get("note")
    return Creature(name, ", ".join(_summary(file, written)), stats, None if note is None else str(note))


def _summary(file: Definition, written: Mapping[str, Any]) -> Iterator[str]:
    phrases = file.bestiary.summary or {stat: f"{names.plain(stat)} {{}}" for stat in file.stats}
    for stat, phrase in phrases.items():
        if stat in file.stats and (value := written.get(stat)):
            before, gap, after = phrase.partition("{}")
            told = _in_words(value, by_location=file.stats[stat].per_location) if gap else ""
            yield before + told + (grammar.singular(after) if told == "1" else after)


def _in_words(value: object, *, by_location: bool) -> str:
    if isinstance(value, list):
        return names.listing([names.plain(it) for it in value])
    if not by_location:
        return str(value)
    numbers = sorted({part.rpartition("=")[2].strip() for part in str(value).split(",")}, key=lambda it: (len(it), it))
    return f"{numbers[0]} to {numbers[-1]}" if numbers[1:] else numbers[0]
