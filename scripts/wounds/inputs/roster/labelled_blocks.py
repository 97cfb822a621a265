"""Stat blocks of a game that is a file: a title, and then lines in which the game's stats stand beside their labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from ledger import BadFile, Invalid
from ledger.model import names
from ledger.model.commands.fields import Field
from ledger.model.notation import parse_dice
from wounds.inputs.roster.block_lines import PASTED, PlainLine, Section, sections
from wounds.inputs.roster.columns import listed_in
from wounds.inputs.roster.reading import RosterReading, faulty

_DICE = r"[0-9]{1,3} ?[dD][0-9]{1,4}(?: ?[-+] ?[0-9]{1,4})?"
_NUMBER = re.compile(
    rf"""[ :=]* (?P<dice> {_DICE.replace(" ", "[ ]")} )? (?(dice) (?:[ ]?[x×][ ]?(?P<times>[0-9]{{1,3}}))? ) [ (]*
    (?: (?P<low> [-+]?[0-9]{{1,9}}(?:,[0-9]{{3}})? ) (?:-(?P<high>[0-9]{{1,9}}))? (?![dD0-9]) )?""",
    re.VERBOSE,
)
_POINTS = re.compile(r":? [^0-9:]{1,40}?([0-9]{1,4})[ -]p(?:oin)?ts?\b")  # as in "Armor: chain (7 points)"
# A line of stats has a percentage, or begins with a few words in capitals and then a number or a colon.
_OF_STATS = re.compile(r"(?:[A-Z][A-Za-z/-]* ?){1,4}?(?::| [-+(]?[0-9])|.*[0-9]%[,.]?( [A-Z]|$)")
_ANY_LABEL = re.compile(r"(?:^|(?<=, ))([A-Z]{3}|(?<!, )[A-Z][a-z]+(?: [A-Z][a-z]+)?):? [-+]?[0-9]")
_LIST_OF_SCORES = re.compile(r"^(Skills|Characteristics):? ")
# A table of locations may stand to the right of other scores, and may have a second range for missiles.
_RANGE = r"[0-9]{1,3}(?:-[0-9]{1,3})?"
_ROW = r"(?:^| )(?P<on>%s) %s(?P<name>[A-Za-z][A-Za-z '-]*?) (?P<numbers>(?:[0-9]+|-)(?: ?/ ?| )[0-9]+)$"
_LOCATION, _LOCATION_WITH_TWO_RANGES = (re.compile(_ROW % (_RANGE, more)) for more in ("", f"{_RANGE} "))
_HEADER = re.compile(r"\bLocations? ([A-Z]{2})(?: ?/ ?| )([A-Z]{2})$")
_VITAL = {"head": "head", "chest": "chest", "thorax": "chest", "abdomen": "abdomen"}
_PARTS_OF_A_BLOCK = re.compile(
    r"((bonus|legendary|lair|(re)?actions|traits|attributes|characteristics?|stat(istic)?s|skills|weapons|attacks|roll"
    r"|averages?|abilities|hit|locations?|combat|description|AP|HP) ?)+",
    re.IGNORECASE,
)


@dataclass
class _Block:
    """`lines` has, for each field, the line and the text that follows its label."""

    title: PlainLine
    lines: dict[str, tuple[PlainLine, str]]
    locations: list[re.Match[str]] = field(default_factory=list)
    pair: tuple[str, ...] = ()  # the labels of the two numbers in its table of locations
    labels: list[str] = field(default_factory=list)
    twice: PlainLine | None = None
    unread: list[str] = field(default_factory=list)


def has_any(text: str, reading: RosterReading) -> bool:
    return any(_blocks(text, reading))


def rows_of(text: str, reading: RosterReading) -> list[dict[str, Any]]:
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


def _blocks(text: str, reading: RosterReading) -> list[_Block]:
    """Return a block for each creature, made of one section or of several.

    A section with stats begins a new creature, unless it only continues the last one. The creature's name is the
    nearest Markdown heading above, if no other creature has it, and otherwise the nearest pasted title.
    """
    blocks: list[_Block] = []
    titles: list[PlainLine] = []  # since the last section with stats
    spare_name: PlainLine | None = None  # the pasted title that the last creature would have, but for a heading
    for section in sections(text):
        found = _read(section, reading)
        titles += [] if _PARTS_OF_A_BLOCK.fullmatch(section.title.text) else [section.title]
        if not (found.lines or found.pair or found.unread):
            continue
        if blocks and _continues(blocks[-1], found, titles, reading):
            _merge(found, into=blocks[-1])
        else:
            heading = next((it for it in reversed(titles) if it.level < PASTED), None)
            if spare_name and not heading:  # so that heading was of a group of creatures
                blocks[-1].title = spare_name
            spare_name = titles[-1] if heading and titles[-1].level == PASTED else None
            found.title = heading or (titles or [PlainLine(section.title.number, [], PASTED)])[-1]
            blocks.append(found)
        titles = []
    return [it for it in blocks if it.lines.keys() & set(reading.words.measures)]


def _continues(block: _Block, found: _Block, titles: list[PlainLine], reading: RosterReading) -> bool:
    """Return whether a section is under a block's title, and repeats none of its measures below a title of its own."""
    under_it = all(it.level > block.title.level or it.level == PASTED for it in titles)
    return under_it and not (titles and found.lines.keys() & block.lines.keys() & set(reading.words.measures))


def _merge(found: _Block, into: _Block) -> None:
    into.lines = found.lines | into.lines
    into.labels += found.labels
    into.unread += found.unread
    if not into.locations and found.pair:
        into.pair, into.locations = found.pair, found.locations


def _read(section: Section, reading: RosterReading) -> _Block:
    block, row_pattern = _Block(section.title, {}), _LOCATION
    mapped = {names.slug(label): names.slug(meaning) for label, meaning in reading.choices.columns.items()}
    lines = [*[section.title] * (section.title.level == PASTED), *section.lines]
    for line, following in zip(lines, [*lines[1:], PlainLine(0, [])], strict=False):
        if header := _HEADER.search(line.text):
            block.pair = header.groups()
            row_pattern = _LOCATION_WITH_TWO_RANGES if "missile" in line.text.lower() else _LOCATION
        elif block.pair and (row := row_pattern.search(line.text)):
            block.locations.append(row)
            line = line._replace(cells=[line.text[: row.start()]])
        elif "/" in line.text and _LOCATION.match(line.text):
            block.unread = ["a table of locations that has no column headed AP/HP"]
        block.labels += _ANY_LABEL.findall(_LIST_OF_SCORES.sub("", line.text))
        # A page's footer may have come between a list and the words that qualify it.
        qualifier = (
            f" {following.tail}"
            if following.tail.startswith("from") and not any(_labelled(following, reading, mapped))
            else ""
        )
        for key, rest, first in _labelled(line, reading, mapped):
            if key in block.lines and first and key in reading.words.measures:
                block.twice = block.twice or line
            block.lines.setdefault(key, (line, rest + qualifier))
    return block


def _labelled(line: PlainLine, reading: RosterReading, mapped: dict[str, str]) -> Iterator[tuple[str, str, bool]]:
    """Yield each field that a line gives, with the text after its label, and whether the label opens the line."""
    text = line.text
    for key, it in reading.words.fields.items():
        if bool in it.kinds or key in ("name", "count", "body") or not text[:1].isupper():
            continue
        own = [key, *(flag[2:] for flag in it.also), *map(names.slug, it.printed)]
        labels = [*(label for label in mapped if mapped[label] in own), *(each for each in own if each not in mapped)]
        pattern = "|".join(_as_printed(label) for label in sorted(labels, key=len, reverse=True))
        for found in re.finditer(rf"\b(?:{pattern})\b", text, re.IGNORECASE) if labels else ():
            rest, first = text[found.end() :], not found.start()
            reading.columns_found.add(names.slug(found[0]))
            if first if int not in it.kinds else _OF_STATS.match(text) and _number(rest, it, reading) is not None:
                yield key, rest, first
                break


def _as_printed(slug: str) -> str:
    """Return a pattern for a label, which may be printed in the singular."""
    return (
        re.sub("s$", "s?", re.sub("ies$", "(?:ies|y)", re.escape(slug).replace("\\-", "[ -]")))
        if "-" in slug
        else re.escape(slug)
    )


def _number(text: str, field: Field, reading: RosterReading) -> int | None:
    """Read the number after a label. Of dice or a range it is the average, rounded up, unless one is printed too."""
    found = _NUMBER.match(text)
    assert found
    if low := (found["low"] or "").replace(",", ""):
        if low[0] in "+-" and not reading.words.takes_a_sign(field):  # a bonus that is named after the stat
            return None
        return ceil((int(low) + int(found["high"] or low)) / 2)
    if found["dice"]:
        count, sides, *plus = map(int, re.findall(r"[-+]?[0-9]+", found["dice"].replace(" ", "")))
        return ceil((count * (sides + 1) / 2 + sum(plus)) * int(found["times"] or 1))
    return int(points[1]) if field.metavar == "SPEC" and (points := _POINTS.match(text)) else None


def _row(block: _Block, reading: RosterReading) -> dict[str, Any]:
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
            row[it.name] = _number(text, it, reading)
        elif dice := re.search(_DICE, text):
            row[it.name] = parse_dice(dice[0].replace(" ", "").lower(), key).label
    known = reading.words.also_called
    reading.ignore("score", [it for it in block.labels if known.get(names.slug(it)) not in block.lines])
    reading.remarks += [f"ignoring {what}, under {block.title.text}" for what in block.unread]
    if block.pair and not block.locations:
        raise Invalid("its table of locations cannot be read: give each a row such as `1-3 Right Leg 2/5`")
    if block.locations and "body" not in reading.words.fields:
        reading.ignore("table of locations of", [block.title.text])
    elif block.locations:
        row |= _own_body(block, reading)
    return {key: value for key, value in row.items() if value not in (None, [])}


def _own_body(block: _Block, reading: RosterReading) -> dict[str, str]:
    """Turn a table of locations into a body, and into a list for each of its numbers that the game has."""
    ranges: dict[str, str] = {}
    numbers: dict[str, list[str]] = {}
    known = reading.words.also_called
    for row in block.locations:
        name = "trunk" if names.slug(row["name"]) == "body" else names.slug(row["name"])  # `body` means all of it
        if name in ranges:
            raise Invalid(f"its table has {row['name']} twice: give each location its own name")
        kind = next((kind for word, kind in _VITAL.items() if word in name.split("-")), "limb")
        ranges[name] = f"{name}:{kind}:{row['on']}"
        # A label such as AP may mean something else by itself, so a game can list it as `AP/HP`.
        labels = ["/".join(block.pair), block.pair[1]] if known.get(names.slug("/".join(block.pair))) else block.pair
        for label, number in zip(labels, re.split(" ?/ ?| ", row["numbers"]), strict=True):
            if (key := known.get(names.slug(label))) in reading.words.by_location:
                numbers.setdefault(reading.words.fields[key].name, []).append(f"{name}={number.strip(' -') or 0}")
            else:
                reading.ignore("column", [label])
    return {"body": ",".join(ranges.values())} | {key: ",".join(listed) for key, listed in numbers.items()}
