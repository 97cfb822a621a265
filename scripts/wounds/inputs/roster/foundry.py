"""An actor, as Foundry's Fantasy Trip system exports one."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from ledger import BadFile
from ledger.model import names
from wounds.inputs.roster.reading import RosterReading
from wounds.inputs.roster.talents import best_skill

_SYSTEM = "fantasy-trip"
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[[^\n]*\]\s*$')
_STOPS_HITS = re.compile(r"hitsStopped|(?:natural)?armou?r", re.IGNORECASE)
# Fur or scales cannot be readied or packed away.
_ON_THE_BODY = (None, "", "readied", "natural", "innate", "intrinsic", "inherent", "body")
_WE_NEED = (
    "this JSON is not an actor of Foundry's Fantasy Trip system. From another app, "
    "give a table with the columns Name and ST or Hits, or stat blocks such as 'Wolf, ST 10, DX 14'"
)


class _Stats(Struct, rename="camel"):
    system_id: str | None = None


class _Export(Struct):
    stats: _Stats = field(default_factory=_Stats, name="_stats")


class _Score(Struct):
    max: int | None = None


class _Movement(Struct):
    walk: _Score = field(default_factory=_Score)


class _Body(Struct):
    st: _Score = field(default_factory=_Score)
    dx: _Score = field(default_factory=_Score)
    ma: _Movement = field(default_factory=_Movement)
    damage: Any = None


class _FoundryItem(Struct):
    name: str = ""
    type: str = ""
    system: dict[str, Any] = {}  # of another shape for each type


class _Actor(Struct):
    name: str
    type: Literal["character", "npc"]
    system: dict[str, Any]
    items: list[_FoundryItem] = []


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def rows_of(text: str, reading: RosterReading) -> list[dict[str, Any]]:
    """A list of actors will do too."""
    try:
        document = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadFile(f"this begins as JSON, but cannot be read: {error}") from None
    listed = document if isinstance(document, list) and document else [document]
    if not all(map(_is_of_the_system, listed)):
        raise BadFile(_WE_NEED)
    try:
        actors = [msgspec.convert(each, _Actor, strict=False) for each in listed]
        return [_row(actor, reading) for actor in actors if reading.wants(actor.name)]
    except (msgspec.ValidationError, RecursionError) as error:
        raise BadFile(f"this is not a character or an NPC as Foundry exports one: {error}") from None


def _is_of_the_system(exported: object) -> bool:
    try:
        return msgspec.convert(exported, _Export).stats.system_id == _SYSTEM
    except msgspec.ValidationError:
        return False


def _armor(actor: _Actor, reading: RosterReading) -> int:
    """Add up the actor's own armour, and one defence from each item that is readied or is part of the body."""
    stopped, packed = [], []
    for item in [_FoundryItem(actor.name, actor.type, {**actor.system, "location": None}), *actor.items]:
        if not (defenses := list(_hits_stopped(item.system, item.name))):
            continue
        if item.type == "spell" or item.system.get("location") not in _ON_THE_BODY:
            packed.append(item.name)
            continue
        stopped.append(defenses[0])
        if defenses[1:]:
            reading.remarks.append(
                f"taking the first defence of {item.name} for {actor.name}, which stops {defenses[0]}"
            )
    if packed:
        reading.remarks.append(f"ignoring what {actor.name} has not readied: {', '.join(packed)}")
    return reading.armor(actor.name, stopped)


def _hits_stopped(data: object, owner: str, key: str = "") -> Iterator[int]:
    """Find each number of hits stopped, at any depth. It may be saved as a number, as digits, or blank."""
    if isinstance(data, dict):
        for inner, value in data.items():
            yield from _hits_stopped(value, owner, key if inner == "value" else inner)
    elif isinstance(data, list):
        for value in data:
            yield from _hits_stopped(value, owner)
    elif data and not isinstance(data, bool) and _STOPS_HITS.fullmatch(key):
        try:
            yield from filter(None, [msgspec.convert(data, int, strict=False)])
        except msgspec.ValidationError:
            raise BadFile(f"{owner}: {key} should be a whole number, not {str(data)[:40]!r}") from None


def _row(actor: _Actor, reading: RosterReading) -> dict[str, Any]:
    body = msgspec.convert(actor.system, _Body, strict=False)
    if not actor.name.strip():
        raise BadFile("an actor has no name: give it one in Foundry, and export it again")
    if not body.st.max:
        raise BadFile(f"{actor.name} has no ST, which we need: set it in Foundry, and export the actor again")
    if body.damage:
        reading.remarks.append(f"ignoring the damage that {actor.name} has taken: record it with `hit`")
    return {
        "name": names.one_line(actor.name),
        "st": body.st.max,
        "dx": body.dx.max,
        "ma": body.ma.walk.max,
        "armor": _armor(actor, reading),
        "medic_skill": best_skill(item.name for item in actor.items if item.type == "talent"),
        "npc": actor.type == "npc",
    }
