"""Stat blocks, as The Fantasy Trip's books print them: a name, then `ST 13, DX 11 (9), IQ 11, MA 10`, then prose."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ledger import BadFile
from ledger.values import names
from ledger.values.facts import TALENTS
from wounds.inputs.roster.reading import Reading, medic_skill

_COUNTED = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SCORE = r"\b{}\b[ :=]{{0,3}}\s?([0-9]{{1,9}})"
_ST = _SCORE.format("ST")
_WITH_OTHERS = re.compile(rf"{_ST}.{{0,16}}?\b(?:DX|IQ|MA)\b[\s:=]{{0,3}}[0-9]", re.IGNORECASE | re.DOTALL)
# By itself, an ST within a sentence may be what a sword needs, or a door.
_ALONE = re.compile(rf"(?:^|(?<=[,:;\u2013\u2014] )){_ST}", re.MULTILINE)
_UNSURE = re.compile(r"[.,][0-9]| ?(?:[-\u2013]|to) ?[0-9]")
_STOPS = re.compile(rf"\bstop(?:s|ping)? (?:([0-9]{{1,9}})\b|({'|'.join(_COUNTED)}) hit)", re.IGNORECASE)
_TALENT = re.compile(rf"\b(?:{'|'.join(TALENTS)})\b(?!['\u2019]s|s? kit)", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\u00ad]\n(?=[a-z])")
_DECORATION = re.compile(r"[*_#>\u2022]")
_LABEL = re.compile(r"name ?: ?", re.IGNORECASE)


def has_any(text: str) -> bool:
    return any(_stat_line(paragraph) for _, paragraph in _paragraphs(text))


def rows_of(text: str, reading: Reading) -> list[dict[str, Any]]:
    rows = []
    prose: list[tuple[int, str]] = []
    after_prose = False
    for line, paragraph in _paragraphs(text):
        if (stats := _stat_line(paragraph)) is None:
            prose.append((line, paragraph))
        else:
            name = _name(paragraph[: stats.start()])
            if not name and after_prose and "\n" not in prose[-1][1]:  # a heading, with a blank line below it
                name = _name(prose.pop()[1])
            if reading.wants(name):
                rows.append(_row(line, name, paragraph, stats.start(), reading))
        after_prose = stats is None
    if not reading.choices.only:
        reading.ignore("paragraph", [f"at line {line}" for line, _ in prose])
    return rows


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    lines = enumerate((names.one_line(_DECORATION.sub("", line)) for line in text.split("\n")), 1)
    for filled, run in groupby(lines, key=lambda line: bool(line[1])):
        if filled:
            numbers, texts = zip(*run, strict=True)
            yield numbers[0], _BROKEN_WORD.sub("", "\n".join(texts))


def _stat_line(paragraph: str) -> re.Match[str] | None:
    return _WITH_OTHERS.search(paragraph) or _ALONE.search(paragraph)


def _name(before: str) -> str:
    first = re.split(r"[,\n]", _LABEL.sub("", before.strip(), count=1))[0]
    return first.strip(" :;.(-\u2013\u2014")


def _row(line: int, name: str, paragraph: str, start: int, reading: Reading) -> dict[str, Any]:
    if not name:
        raise BadFile(f"line {line}: the stat block has no name before its ST")
    if len(_WITH_OTHERS.findall(paragraph)) > 1:
        raise BadFile(f"line {line}: there is more than one stat block here: put a blank line between them")
    whole, stats = names.one_line(paragraph).removeprefix(name), names.one_line(paragraph[start:])
    row: dict[str, Any] = {"row": line, "name": name}
    for score in ("st", "dx", "ma"):
        if found := re.search(_SCORE.format(score), stats, re.IGNORECASE):
            if _UNSURE.match(stats, found.end()):
                raise BadFile(
                    f"line {line}: {name}'s {score.upper()} is not one whole number: write the one that you want"
                )
            row[score] = int(found[1])
    stopped = [int(digits) if digits else _COUNTED.index(word.lower()) for digits, word in _STOPS.findall(whole)]
    if len(stopped) > 1:
        reading.remarks.append(f"adding up what stops hits for {name}: {' + '.join(map(str, stopped))}")
    return row | {"armor": sum(stopped) if stopped else None, "medic_skill": medic_skill(_TALENT.findall(whole))}
