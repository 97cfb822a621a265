"""Stat blocks, as The Fantasy Trip's books print them: a name, then `ST 13, DX 11 (9), IQ 11, MA 10`, then prose."""

import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten
from typing import Any, NamedTuple

from ledger import BadFile
from ledger.values import names
from wounds.inputs.roster.reading import Reading, medic_skill

_COUNTED = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SCORE = r"\b{}[ :=]{{0,3}}\s?([0-9]{{1,9}})"
_ANY_SCORE = _SCORE.format("(?:ST|DX|IQ|MA)")
_SCORES = re.compile(rf"{_ANY_SCORE}(?:.{{0,20}}?{_ANY_SCORE})+", re.IGNORECASE | re.DOTALL)
# By itself, an ST within a sentence may be what a sword needs, or a door.
_ST_ALONE = re.compile(r"(?:\A|(?<=\n)|(?<=[,:] ))ST:? ?[0-9]{1,9}(?=\.?$|\. )", re.MULTILINE)
_ST_AND_DX = re.compile(r"\bST:? ?[0-9]+,?\sDX:? ?[0-9]", re.IGNORECASE)
_UNSURE = re.compile(r"[.,][0-9]| ?(?:[-\u2013]|to) ?[0-9]+\b(?!d)")
_STOPPED = re.compile(
    rf"\bstop(?:s|ping)? ([0-9]{{1,9}}\b|(?:{'|'.join(_COUNTED)})(?= hit))"
    r"|\bhits stopped: ?([0-9]{1,9})|\b([0-9]{1,9}) hits? stopped",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\btotal\b[^.;]*", re.IGNORECASE)
_ARMOR = re.compile(r"\barmou?r: (?!none)", re.IGNORECASE)
# A labelled list runs to the next label.
_LIST = r"\b{}s?:.*?(?=\b[A-Z][a-z]+:|\Z)"
_SPELLS, _TALENTS = (re.compile(_LIST.format(label)) for label in ("Spell", "Talent"))
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\u00ad]\n(?=[a-z])")
_BROKEN_NAME = re.compile(r"\b(of|the|and|de|van|von)\n")
_DECORATION = re.compile(r"[*_#>\u2022]")
_LABEL = re.compile(r"name ?: ?", re.IGNORECASE)


class _Paragraph(NamedTuple):
    line: int
    text: str
    is_heading: bool


def has_any(text: str) -> bool:
    return any(_stat_lines(paragraph.text) for paragraph in _paragraphs(text))


def rows_of(text: str, reading: Reading) -> list[dict[str, Any]]:
    rows = []
    ignored: list[_Paragraph] = []
    above: list[_Paragraph] = []  # since the last stat block
    for paragraph in _paragraphs(text):
        if not (starts := _stat_lines(paragraph.text)):
            above.append(paragraph)
            continue
        name = _name(paragraph.text[: starts[0]]) or _name(_take_title(above))
        if reading.wants(name):
            rows.append(_row(paragraph, name, starts, reading))
        ignored += above
        above = []
    if not reading.choices.only:
        reading.ignore("paragraph", [f"at line {it.line} ({shorten(it.text, 30)})" for it in ignored + above])
    return rows


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    lines = text.split("\n")
    bare = enumerate((names.one_line(_DECORATION.sub("", line)) for line in lines), 1)
    for filled, run in groupby(bare, key=lambda line: bool(line[1])):
        if filled:
            (first, *_), texts = zip(*run, strict=True)
            yield _Paragraph(first, _BROKEN_WORD.sub("", "\n".join(texts)), lines[first - 1].startswith("#"))


def _stat_lines(text: str) -> list[int]:
    """Where each run of scores that has an ST begins."""
    runs = [run.start() for run in _SCORES.finditer(text) if _score("st", run[0])]
    return runs or [alone.start() for alone in _ST_ALONE.finditer(text)][:1]


def _score(which: str, text: str) -> re.Match[str] | None:
    return re.search(_SCORE.format(which), text, re.IGNORECASE)


def _take_title(above: list[_Paragraph]) -> str:
    """For a block that begins with its scores: the last heading, or else a line by itself just above it."""
    titles = [each for each in above if each.is_heading] or [each for each in above[-1:] if "\n" not in each.text]
    return above.pop(above.index(titles[-1])).text if titles else ""


def _name(before: str) -> str:
    whole = _BROKEN_NAME.sub(r"\1 ", _LABEL.sub("", before.strip(), count=1))
    return re.split(r"[,\n]", whole)[0].strip(" :;.(-\u2013\u2014")


def _row(paragraph: _Paragraph, name: str, starts: list[int], reading: Reading) -> dict[str, Any]:
    line = paragraph.line
    if not name:
        raise BadFile(f"line {line}: the stat block has no name before its ST")
    if starts[1:] or len(_ST_AND_DX.findall(paragraph.text)) > 1:
        raise BadFile(f"line {line}: there is more than one stat block here: put a blank line between them")
    whole, stats = names.one_line(paragraph.text).removeprefix(name), names.one_line(paragraph.text[starts[0] :])
    row: dict[str, Any] = {"row": line, "name": name}
    for which in ("st", "dx", "ma"):
        if found := _score(which, stats):
            if _UNSURE.match(stats, found.end()):
                raise BadFile(f"line {line}: {name}'s {which.upper()} is not one whole number: write the one you want")
            row[which] = int(found[1])
    talents = " ".join(_TALENTS.findall(whole)) or whole
    return row | {"armor": _armor(name, _SPELLS.sub("", whole), reading), "medic_skill": medic_skill(talents)}


def _armor(name: str, text: str, reading: Reading) -> int | None:
    total = [number for clause in _TOTAL.findall(text) for number in _stopped(clause)]
    if stopped := total[:1] or _stopped(text):
        return reading.armor(name, stopped)
    if _ARMOR.search(text):
        reading.remarks.append(f"ignoring {name}'s armour, which does not say 'stops N hits'")
    return None


def _stopped(text: str) -> list[int]:
    numbers = ("".join(groups).lower() for groups in _STOPPED.findall(text))
    return [_COUNTED.index(number) if number in _COUNTED else int(number) for number in numbers]
