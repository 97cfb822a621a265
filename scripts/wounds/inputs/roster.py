"""A party, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from ledger import BadFile, Invalid
from ledger.commands import Add
from ledger.commands.fields import Field, fields_of
from ledger.values import limits, names
from ledger.values.facts import KNOWN_LOCATIONS

_FIELDS = {names.slug(field.name): field for field in fields_of(Add) if field.name != "first"}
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
_BLANK = ("", "-", "\u2013", "\u2014", "n/a")
_SUMMARIES = ("total", "totals", "sum", "subtotal", "grand-total", "average")
_YES, _NO = ("yes", "y", "true", "x", "1", "1.0", "npc"), ("no", "n", "false", "0", "0.0", "pc")
# Three zeros after the mark could as well be thousands.
_WHOLE = re.compile(r"\+?([0-9]{1,9})(?:[.,](?:0{1,2}|0{4,}))?")
_TITLE_ROWS = 50


class Roster(NamedTuple):
    """`rows` are the fields of `RosterRow`s; `ignored` names the columns that mean nothing here."""

    rows: list[dict[str, Any]]
    ignored: list[str]


class _Column(NamedTuple):
    label: str
    field: str
    location: str | None


def read_roster(text: str) -> Roster:
    """Raises `BadFile`, naming the row and the column at fault."""
    text = io.StringIO(text, newline=None).read()  # one posted over HTTP comes with its own line endings
    separator, header_row = _find_header(text)
    try:
        records = list(enumerate(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1))
    except csv.Error as error:
        raise BadFile(f"this cannot be read as CSV: {error}") from None
    header = [label.strip() for label in records[header_row - 1][1]]
    body = [
        (row, cells) for row, cells in records[header_row:] if "".join(cells).strip() and _keys(cells) != _keys(header)
    ]
    columns = _columns(header, [cells for _, cells in body])

    rows: list[dict[str, Any]] = []
    for number, cells in body:
        if "".join(cells[len(header) :]).strip():
            raise BadFile(
                f"row {number} has more cells than the header: put quotes around any that holds {separator!r}"
            )
        rows += _rows(number, [(column, cell.strip()) for column, cell in zip(columns, cells, strict=False) if column])
        if len(rows) > limits.CHARACTERS_IN_PLAY:
            raise BadFile(f"a roster can list {limits.CHARACTERS_IN_PLAY:,} characters at the most")
    if not rows:
        raise BadFile(f"there is no character below the header in row {header_row}")
    return Roster(rows, [label for label, column in zip(header, columns, strict=True) if label and not column])


def _keys(labels: list[str]) -> list[str]:
    slugs = (names.slug(label.strip(" :*?").removesuffix("(%)").removesuffix("%")) for label in labels)
    return [_ALSO_CALLED.get(slug, slug) for slug in slugs]


def _find_header(text: str) -> tuple[str, int]:
    """The separator, and the row: the first that has a Name and the most known columns."""
    found = []
    for separator in ",;\t":
        try:
            for row, cells in enumerate(islice(csv.reader(io.StringIO(text), delimiter=separator), _TITLE_ROWS), 1):
                if "name" in (keys := _keys(cells)):
                    found.append((-sum(key in _FIELDS or key in KNOWN_LOCATIONS for key in keys), row, separator))
        except csv.Error:
            continue
    if not found:
        raise BadFile(
            "no row has a column headed Name, between commas, semicolons or tabs: add a header such as Name,ST,Hits"
        )
    _, row, separator = min(found)
    return separator, row


def _columns(header: list[str], body: list[list[str]]) -> list[_Column | None]:
    keys = _keys(header)
    bodies = [cells[keys.index("body")] for cells in body if "body" in keys[: len(cells)]]
    locations = {
        *KNOWN_LOCATIONS,
        *(names.slug(part.partition(":")[0]) for spec in bodies for part in spec.split(",")),
    } - {""}
    meanings: dict[str, tuple[str, str | None]] = {}
    for location in locations:
        meanings |= dict.fromkeys([location, location.replace("-", ""), f"{location}-hits"], ("hits", location))
        meanings |= dict.fromkeys([f"{location}-armor", f"{location}-armour"], ("armor", location))
    meanings |= {key: (key, None) for key in _FIELDS}
    columns = [
        _Column(label, *meanings[key]) if key in meanings else None for label, key in zip(header, keys, strict=True)
    ]
    seen: dict[tuple[str, str | None], str] = {}
    for column in filter(None, columns):
        if column[1:] in seen:
            raise BadFile(f"the columns {seen[column[1:]]!r} and {column.label!r} mean the same: remove one")
        seen[column[1:]] = column.label
    return columns


def _rows(number: int, cells: list[tuple[_Column, str]]) -> Iterator[dict[str, Any]]:
    row: dict[str, Any] = {"row": number}
    specs: dict[str, list[str]] = {"hits": [], "armor": []}
    for column, cell in cells:
        field = _FIELDS[column.field]
        if field.name == "name" and names.slug(cell.rstrip(":")) in _SUMMARIES:
            raise BadFile(f"row {number}, {cell!r}, looks like a row of totals: remove it, or add that name by hand")
        if not cell or (cell.lower() in _BLANK and field.name != "name"):
            continue
        try:
            value = _value(field, cell, spec=field.name in specs and not column.location)
        except Invalid as fault:
            raise BadFile(f"row {number}, column {column.label}: {fault}") from None
        if field.name in specs:
            specs[field.name].append(f"{column.location}={value}" if column.location else str(value))
        elif value is not None:
            row[field.name] = value
    row |= {field: ",".join(parts) for field, parts in specs.items() if parts}
    if "name" not in row:
        if len(row) > 1:
            raise BadFile(f"row {number}, column Name: it is empty")
    elif (count := row.pop("count", 1)) > 1:
        yield from (row | {"name": f"{row['name']}{n}"} for n in range(1, count + 1))
    else:
        yield row


def _value(field: Field, cell: str, *, spec: bool) -> object:
    if bool in field.kinds:
        if cell.lower() not in _YES + _NO:
            raise Invalid(f"{cell!r} should be yes or no")
        return cell.lower() in _YES
    if field.choices:
        if cell.lower() not in field.choices:
            raise Invalid(f"{cell!r} is not a {field.name}{names.hint(cell, field.choices)}")
        return cell.lower()
    if int not in field.kinds or (spec and "=" in cell):
        if len(cell) > (field.longest or 0):
            raise Invalid(f"it is longer than {field.longest:,} characters")
        if "\n" in cell and field.name == "name" and re.search("[,;\t]", cell):
            raise Invalid("a quotation mark is not closed")
        return names.one_line(names.printable(cell, "it"))
    skill = field.name == "medic_skill"
    found = _WHOLE.fullmatch(cell.removesuffix("%").strip() if skill else cell)
    if found and skill and not int(found[1]):
        return None  # as good as empty: how a spreadsheet says "no skill"
    if not found or not (field.least or 0) <= int(found[1]) <= (field.most or 0):
        raise Invalid(f"{cell!r} should be a whole number from {field.least} to {field.most}, in plain digits")
    return int(found[1])
