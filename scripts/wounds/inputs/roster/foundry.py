"""An actor, as Foundry's Fantasy Trip system exports one."""

import re
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from ledger import BadFile
from wounds.inputs.roster.reading import Reading, medic_skill

_SYSTEM = "fantasy-trip"
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[[^\n]*\]\s*$')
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


class _Defense(Struct, rename="camel"):
    hits_stopped: Any = None  # a number, or its digits, or blank


class _Gear(Struct):
    location: str | None = None
    defenses: list[_Defense] = []

    def stops(self) -> list[int]:
        return [msgspec.convert(it.hits_stopped, int, strict=False) for it in self.defenses if it.hits_stopped]


class _Item(Struct):
    name: str = ""
    type: str = ""
    system: dict[str, Any] = {}  # of another shape for each type


class _Actor(Struct):
    name: str
    type: Literal["character", "npc"]
    system: _Body
    items: list[_Item] = []


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def rows_of(text: str, reading: Reading) -> list[dict[str, Any]]:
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
    except msgspec.ValidationError as error:
        raise BadFile(f"this is not a character or an NPC as Foundry exports one: {error}") from None


def _is_of_the_system(exported: object) -> bool:
    try:
        return msgspec.convert(exported, _Export).stats.system_id == _SYSTEM
    except msgspec.ValidationError:
        return False


def _armor(actor: _Actor, reading: Reading) -> int:
    gear = [(it.name, msgspec.convert(it.system, _Gear)) for it in actor.items if it.type == "equipment"]
    if packed := [name for name, each in gear if each.location != "readied" and any(each.stops())]:
        reading.remarks.append(f"ignoring what {actor.name} has not readied: {', '.join(packed)}")
    return reading.armor(
        actor.name, [stops for _, each in gear if each.location == "readied" for stops in each.stops()]
    )


def _row(actor: _Actor, reading: Reading) -> dict[str, Any]:
    body = actor.system
    if not body.st.max:
        raise BadFile(f"{actor.name} has no ST, which we need: set it in Foundry, and export the actor again")
    if body.damage:
        reading.remarks.append(f"ignoring the damage that {actor.name} has taken: record it with `hit`")
    return {
        "name": actor.name.strip(),
        "st": body.st.max,
        "dx": body.dx.max,
        "ma": body.ma.walk.max,
        "armor": _armor(actor, reading),
        "medic_skill": medic_skill(", ".join(item.name for item in actor.items if item.type == "talent")),
        "npc": actor.type == "npc",
    }
