"""Splits a bestiary, in Markdown or as pasted text, into plain lines and then into sections under their titles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ledger.model import names

PASTED = 7  # the level of a title that is only a short line in capitals, and no Markdown heading
_DECORATION = re.compile(r"[*_\\\u2022]|^[\s>]*(?:[-+] )?|</?\w+ ?/?>")
_RULED = re.compile(r"[-=+:|\s]*")
_HEADING = re.compile(r"[\s>]*(#{1,6})\s")
_SCORE_NAME = re.compile(r"[A-Z]{2,4}|[A-Z][a-z]{2}")
_VALUES = re.compile(r"(?:[0-9]+[dD][0-9]+(?:\s?[-+]\s?[0-9]+)?|[0-9]+(?:-[0-9]+)?|-|n/a)(?:\s*\([^()]*\))?")
_BARE_NUMBER = re.compile(r"[0-9]+(%.*| \([^()]*\)| ft.*)?$")
_KIND_OF_CREATURE = re.compile(r"(Tiny|Small|Medium|Large|Huge|Gargantuan) .*,")
_SMALL_WORDS = {"of", "the", "and", "a", "de", "van", "von"}


class PlainLine(NamedTuple):
    """`cells` are those of a table's row, or else the whole line. `level` is a heading's, and otherwise 0.

    `tail` is the part of it that was wrapped onto a further line.
    """

    number: int
    cells: list[str]
    level: int = 0
    tail: str = ""

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


class Section(NamedTuple):
    title: PlainLine
    lines: list[PlainLine]


def sections(text: str) -> Iterator[Section]:
    section = Section(PlainLine(1, [], PASTED), [])
    for line in _with_scores_labelled(list(_lines(text))):
        if line.level or _is_a_title(line):
            yield section
            section = Section(line._replace(level=line.level or PASTED), [])
        else:
            section.lines.append(line)
    yield section


def _lines(text: str) -> Iterator[PlainLine]:
    """Yield each line without its markup. One that was wrapped is joined up again."""
    last: PlainLine | None = None
    for number, raw in enumerate(re.sub("[\u2212\u2013\u2014]", "-", text).split("\n"), 1):
        heading = _HEADING.match(raw)
        bare = _DECORATION.sub("", raw[heading.end() :].rstrip("# ") if heading else raw)
        if _RULED.fullmatch(bare):
            continue
        cells = [names.one_line(cell) for cell in bare.strip().strip("|").split("|")]
        if last and not (heading or last.level) and len(cells) == 1 and _goes_on(last.text, cells[0]):
            last = last._replace(cells=[*last.cells[:-1], f"{last.cells[-1]} {cells[0]}"], tail=cells[0])
            continue
        if last:
            yield last
        last = PlainLine(number, cells, len(heading[1]) if heading else 0)
    if last:
        yield last


def _goes_on(above: str, text: str) -> bool:
    unfinished = above.endswith((",", ";", " and", " from"))
    below_its_label = above[-1:].isalpha() and _BARE_NUMBER.match(text)
    return bool(unfinished or below_its_label or text[:1].islower() or text.startswith("From "))


def _with_scores_labelled(lines: list[PlainLine]) -> Iterator[PlainLine]:
    """Rewrite a row of names such as `STR DEX CON`, and the rows of numbers below it, as `STR 14, DEX 10, CON 12`."""
    place = 0
    while place < len(lines):
        line, place = lines[place], place + 1
        labels = line.cells if line.cells[1:] else line.text.split()
        below: list[list[str]] = []
        if not line.level and all(_SCORE_NAME.fullmatch(label) for label in labels[bool(line.cells[1:]) :]):
            while place < len(lines) and len(below) < 2 and (values := _values(lines[place], len(labels))):
                below.append(values)
                place += 1
        columns = (" ".join(column) for column in zip(labels, *below, strict=True))
        yield line._replace(cells=[", ".join(columns)]) if below else line


def _values(line: PlainLine, count: int) -> list[str] | None:
    """Return a line's values, if it has one for each of `count` columns and little else."""
    if line.cells[1:]:
        fits = sum(bool(_VALUES.match(cell)) for cell in line.cells) > count / 2
        return line.cells if fits and len(line.cells) == count else None
    found = _VALUES.findall(line.text)
    return found if len(found) == count and not _VALUES.sub("", line.text).strip() else None


def _is_a_title(line: PlainLine) -> bool:
    words = line.text.split()
    in_capitals = all(word.lstrip("(")[:1].isupper() or word in _SMALL_WORDS for word in words)
    plain = not (re.search(r"[0-9:;.!?/]", line.text) or _KIND_OF_CREATURE.match(line.text))
    return len(line.cells) == 1 and len(words) <= 6 and in_capitals and plain
