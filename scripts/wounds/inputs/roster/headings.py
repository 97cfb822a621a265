"""What a column's heading means."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger import BadFile
from ledger.commands import Add
from ledger.model import names
from ledger.model.bodies import DEFAULT_BODY, KNOWN_LOCATIONS
from ledger.model.commands.fields import fields_of
from wounds.inputs.roster.reading import Reading

FIELDS = {names.slug(field.name): field for field in fields_of(Add) if field.name != "first"}
MEASURES = ("st", "hits")
_ALSO_CALLED = {
    "character": "name",
    "character-name": "name",
    "strength": "st",
    "dexterity": "dx",
    "armour": "armor",
    "base-hits": "hits",
    "medic": "medic-skill",
    "medicskill": "medic-skill",
    "hitsperpoint": "hits-per-point",
}
# On another game's sheet these can mean something else, so each is taken only where it fits.
_LIKELY = {"str": "st", "dex": "dx", "move": "ma", "movement": "ma"}
_LIKELY_FIELDS = ("mook", "hidden", "bloodless", "size", "supplies")
_PAIRS = {"arms": ("left-arm", "right-arm"), "legs": ("left-leg", "right-leg")}
_IGNORE = "ignore"


class Column(NamedTuple):
    """`place` counts from the left. With `locations`, it holds their hits or armour. `sure`: it is no guess."""

    place: int
    label: str
    field: str
    locations: tuple[str, ...]
    sure: bool

    def holds(self) -> set[tuple[str, str | None]]:
        return {(self.field, location) for location in self.locations} or {(self.field, None)}


def keys(labels: Iterable[str], reading: Reading) -> list[str]:
    """The usual heading for each, once the referee's own mapping has been applied."""
    mapped = {_slug(heading): meaning for heading, meaning in reading.choices.columns.items()}
    slugs = (_slug(mapped.get(_slug(label), label)) for label in labels)
    return [_ALSO_CALLED.get(slug, slug) for slug in slugs]


def _slug(label: str) -> str:
    return names.slug(label.strip(" :*?").removesuffix("(%)").removesuffix("%"))


def likeness(labels: list[str], reading: Reading) -> tuple[int, int]:
    """How much a row is like a header: its sure columns, and its likely ones. Without a Name it has neither."""
    found = keys(labels, reading)
    if "name" not in found:
        return 0, 0
    sure = [_USUAL[key][2] for key in found if key in _USUAL]
    return sure.count(True), sure.count(False)


def has_a_measure(labels: list[str], reading: Reading) -> bool:
    """Without ST or hits, a table is most likely about something else."""
    return any(_USUAL[key][0] in MEASURES for key in keys(labels, reading) if key in _USUAL)


def locations_in(label: str) -> tuple[str, ...]:
    """Return the locations that a label such as `Head` or `Arms` names, if it names any."""
    return _USUAL[key][1] if (key := _slug(label)) in _USUAL else ()


def columns_of(header: list[str], own_locations: Iterable[str], reading: Reading) -> list[Column]:
    """A column that was mapped displaces one of the same meaning, and a sure one displaces a likely one."""
    meanings, mapped = _meanings(own_locations), set(map(_slug, reading.choices.columns))
    reading.columns_found |= {spelled for label in header for spelled in (names.slug(label), _slug(label))}
    claims: list[tuple[int, Column]] = []
    for place, (label, key) in enumerate(zip(header, keys(header, reading), strict=True)):
        if key in meanings:
            field, locations, sure = meanings[key]
            rank = 0 if _slug(label) in mapped else 1 if sure else 2
            claims.append((rank, Column(place, label, field, locations, rank < 2)))
        elif _slug(label) in mapped and key != _IGNORE:
            raise BadFile(f"{label} cannot be read as {key!r}{names.hint(key, [*FIELDS, *KNOWN_LOCATIONS, _IGNORE])}")
    taken: dict[tuple[str, str | None], tuple[int, str]] = {}
    columns = []
    for rank, column in sorted(claims):
        rivals = [taken[it] for it in column.holds() if it in taken]
        if column.sure and (same := next((label for other, label in rivals if other == rank), None)):
            raise BadFile(f"the columns {same!r} and {column.label!r} mean the same: remove one")
        if left := column.holds() - taken.keys():
            taken |= dict.fromkeys(left, (rank, column.label))
            columns.append(
                column._replace(locations=tuple(it for it in column.locations if (column.field, it) in left))
            )
    return sorted(columns)


def _meanings(own_locations: Iterable[str]) -> dict[str, tuple[str, tuple[str, ...], bool]]:
    """For each heading: the field, the locations, and whether it is sure."""
    meanings: dict[str, tuple[str, tuple[str, ...], bool]] = {key: (it, (), False) for key, it in _LIKELY.items()}
    surely = {*DEFAULT_BODY, *own_locations}
    for name, held in (_PAIRS | {location: (location,) for location in KNOWN_LOCATIONS | surely}).items():
        meanings |= dict.fromkeys([name, name.replace("-", ""), f"{name}-hits"], ("hits", held, name in surely))
        meanings |= dict.fromkeys([f"{name}-armor", f"{name}-armour"], ("armor", held, name in surely))
    return meanings | {key: (key, (), key not in _LIKELY_FIELDS) for key in FIELDS}


_USUAL = _meanings(())
