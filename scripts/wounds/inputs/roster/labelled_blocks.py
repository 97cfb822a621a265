"""Stat blocks of a game that is a file: a title, and then lines in which the game's stats stand beside their labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from ledger import BadFile, Invalid
from ledger.model import names
from ledger.model.commands.fields import Field
from ledger.model.dice import parse_dice
from wounds.inputs.roster.block_lines import PASTED, Line, Section, sections
from wounds.inputs.roster.columns import listed_in
from wounds.inputs.roster.reading import Reading, faulty

_DICE = r"[0-9]{1,3} ?[dD][0-9]{1,4}(?: ?[-+] ?[0-9]{1,4})?"
_NUMBER = re.compile(
    rf"[ :=]*(?P<dice>{_DICE})?[ (]*(?:(?P<low>[-+]?[0-9]{{1,9}})(?:-(?P<high>[0-9]{{1,9}}))?(?![dD0-9]))?"
)
# A line of stats begins with a few words in capitals and then a number or a colon, as no sentence does.
_OF_STATS = re.compile(r"(?P<label>(?:[A-Z][A-Za-z/-]* ?){1,4}?)(?::| [-+(]?[0-9])")
_ANY_LABEL = re.compile(r"(?:^|(?<=, ))([A-Z]{3}|(?<!, )[A-Z][a-z]+(?: [A-Z][a-z]+)?):? [-+]?[0-9]")
_LIST_OF_SCORES = re.compile(r"^(Skills|Characteristics):? ")
_LOCATION = re.compile(
    r"(?P<on>[0-9]{1,3}(?:-[0-9]{1,3})?) (?P<name>[^\W\d][^/]*?) (?P<numbers>(?:[0-9]+|-) ?/ ?[0-9]+)"
)
_PAIR_OF_LABELS = re.compile(r"\b([A-Z]{2}) ?/ ?([A-Z]{2})$")
_VITAL = {"head": "head", "chest": "chest", "thorax": "chest", "abdomen": "abdomen"}
_PARTS_OF_A_BLOCK = re.compile(
    r"((bonus|legendary|lair) )?(re)?actions|traits|attributes|characteristics|stat(istic)?s|skills|weapons|attacks"
    r"|abilities|(hit )?locations?|combat|description",
    re.IGNORECASE,
)


@dataclass
class _Block:
    """`lines` has, for each field, the line and the text that follows its label."""

    title: Line
    lines: dict[str, tuple[Line, str]]
    locations: list[re.Match[str]] = field(default_factory=list)
    pair: tuple[str, ...] = ("AP", "HP")  # the labels of the two numbers in its table of locations
    labels: list[str] = field(default_factory=list)
    twice: Line | None = None


def has_any(text: str, reading: Reading) -> bool:
    return any(_blocks(text, reading))


def rows_of(text: str, reading: Reading) -> list[dict[str, Any]]:
    rows = []
    for block in _blocks(text, reading):
        name, number = block.title.text, block.title.number
        if not name:
            raise BadFile(f"line {number}: the stat block has no name: put one on a line of its own above it")
        if reading.wants(name):
            try:
                rows.append({"name": name, "row": number} | _row(block, reading))
            except Invalid as fault:
                raise faulty(name, f"line {number}: {fault}") from None
    return rows


def _blocks(text: str, reading: Reading) -> list[_Block]:
    """Group the sections into creatures. One that repeats none of the stats above it may be a part of that block."""
    blocks: list[_Block] = []
    unused: list[Line] = []  # the titles since the last stats
    passed_over: Line | None = None
    for section in sections(text):
        found, last = _read(section, reading), blocks[-1] if blocks else None
        if not _PARTS_OF_A_BLOCK.fullmatch(section.title.text):
            unused.append(section.title)
        if not (found.lines or found.locations):
            continue
        belongs = last and all(it.level > last.title.level or it.level == PASTED for it in unused)
        if last and belongs and not (unused and found.lines.keys() & last.lines.keys() & set(reading.words.measures)):
            last.lines, last.locations = found.lines | last.lines, last.locations or found.locations
            last.labels += found.labels
            last.pair = found.pair if last.locations is found.locations else last.pair
        else:
            heading = next((it for it in reversed(unused) if it.level < PASTED), None)
            if last and passed_over and not heading:  # the last heading was of a group, and not of a creature
                last.title = passed_over
            passed_over = unused[-1] if heading and unused[-1].level == PASTED else None
            found.title = heading or (unused or [Line(section.title.number, [], PASTED)])[-1]
            blocks.append(found)
        unused = []
    return [it for it in blocks if it.lines.keys() & set(reading.words.measures)]


def _read(section: Section, reading: Reading) -> _Block:
    block = _Block(section.title, {})
    mapped = {names.slug(label): names.slug(meaning) for label, meaning in reading.choices.columns.items()}
    for line in [*[section.title] * (section.title.level == PASTED), *section.lines]:
        if row := _LOCATION.fullmatch(line.text):
            block.locations.append(row)
        elif pair := _PAIR_OF_LABELS.search(line.text):
            block.pair = block.pair if block.locations else pair.groups()
        else:
            block.labels += _ANY_LABEL.findall(_LIST_OF_SCORES.sub("", line.text))
            for key, rest, first in _labelled(line, reading, mapped):
                if key in block.lines and first and key in reading.words.measures:
                    block.twice = block.twice or line
                block.lines.setdefault(key, (line, rest))
    return block


def _labelled(line: Line, reading: Reading, mapped: dict[str, str]) -> Iterator[tuple[str, str, bool]]:
    """Yield each field that a line gives, with the text after its label, and whether the label opens the line."""
    text = line.text
    for key, it in reading.words.fields.items():
        if bool in it.kinds or key in ("name", "count", "body") or not text[:1].isupper():
            continue
        own = [key, *(flag[2:] for flag in it.also), *map(names.slug, it.printed)]
        labels = [*(label for label in mapped if mapped[label] in own), *(each for each in own if each not in mapped)]
        pattern = "|".join(re.escape(label).replace("\\-", "[ -]") for label in sorted(labels, key=len, reverse=True))
        for found in re.finditer(rf"\b(?:{pattern})\b", text, re.IGNORECASE) if labels else ():
            rest, first = text[found.end() :], not found.start()
            reading.columns_found.add(names.slug(found[0]))
            if first if int not in it.kinds else _OF_STATS.match(text) and _number(rest, it) is not None:
                yield key, rest, first
                break


def _number(text: str, field: Field) -> int | None:
    """Read the number after a label. Of dice or a range it is the average, rounded up, unless one is printed too."""
    found = _NUMBER.match(text)
    assert found
    if low := found["low"]:
        if low[0] in "+-" and (field.least or 0) > 0:  # a bonus that is named after the stat
            return None
        return ceil((int(low) + int(found["high"] or low)) / 2)
    if found["dice"]:
        count, sides, *plus = map(int, re.findall(r"[-+]?[0-9]+", found["dice"].replace(" ", "")))
        return ceil(count * (sides + 1) / 2) + sum(plus)
    return None


def _row(block: _Block, reading: Reading) -> dict[str, Any]:
    if block.twice:
        raise Invalid(f"line {block.twice.number} begins another stat block: put its name on a line above it")
    row: dict[str, Any] = {}
    for key, (_, text) in block.lines.items():
        it = reading.words.fields[key]
        if it.role == "words":
            row[it.name] = listed_in(text.lstrip(" :"), it, block.title.text, reading)
        elif it.choices:
            row[it.name] = names.match_slug(text.strip(" :."), it.choices, f"a choice of {key}")
        elif int in it.kinds:
            row[it.name] = _number(text, it)
        elif dice := re.search(_DICE, text):
            row[it.name] = parse_dice(dice[0].replace(" ", "").lower(), key).label
    known = reading.words.also_called
    reading.ignore("score", [it for it in block.labels if known.get(names.slug(it)) not in block.lines])
    if block.locations and "body" not in reading.words.fields:
        reading.ignore("table of locations of", [block.title.text])
    elif block.locations:
        row |= _own_body(block, reading)
    return {key: value for key, value in row.items() if value not in (None, [])}


def _own_body(block: _Block, reading: Reading) -> dict[str, str]:
    """Turn a table of locations into a body, and into a list for each of its numbers that the game has."""
    ranges: dict[str, str] = {}
    numbers: dict[str, list[str]] = {}
    for row in block.locations:
        name = "trunk" if names.slug(row["name"]) == "body" else names.slug(row["name"])  # `body` means all of it
        if name in ranges:
            raise Invalid(f"its table has {row['name']} twice: give each location its own name")
        kind = next((kind for word, kind in _VITAL.items() if word in name.split("-")), "limb")
        ranges[name] = f"{name}:{kind}:{row['on']}"
        for label, number in zip(block.pair, row["numbers"].split("/"), strict=True):
            if (key := reading.words.also_called.get(names.slug(label))) in reading.words.by_location:
                numbers.setdefault(reading.words.fields[key].name, []).append(f"{name}={number.strip(' -') or 0}")
            else:
                reading.ignore("column", [label])
    return {"body": ",".join(ranges.values())} | {key: ",".join(listed) for key, listed in numbers.items()}
