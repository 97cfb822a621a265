"""The HTML export: one self-contained, printable page with the chronicle and a record for each character."""

import html
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger import World
from ledger.model import names, words
from projections.autopsy import Autopsy
from projections.exports.chart import Chart, chart
from projections.exports.chronicle import chapters
from projections.exports.selection import Selection, real_time
from projections.figure import figure
from projections.narration import Line
from projections.stats import COLUMNS, LUCK, Counting
from projections.status import NpcStatus, OwnStatus, as_npc, numbers

_MOST_DRAWN = 200  # characters; in a page with more, the NPCs get no body, chart or autopsy
_CHRONICLE_SHARE = 0.25  # the chronicle's rough share of the export time; the records take the rest


class _Record(NamedTuple):
    """One character's section of the page. `sheet` and `chart` are None if the audience may not see the numbers."""

    anchor: str
    name: str
    retired: bool
    status: NpcStatus | OwnStatus
    sheet: str | None
    drawn: bool
    chart: Chart | None
    rows: str
    autopsies: Iterator[Autopsy]


def write(selection: Selection) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader("projections.exports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.filters |= {
        "real_time": real_time,
        "moment": selection.narrator.calendar.format,
        "plain": words.plain,
        "dying": selection.narrator.voice.dying,
    }
    world, appearances = selection.final_state(), selection.appearances()
    narrator, counting = selection.narrator, Counting(selection.narrator)
    return environment.get_template("chronicle.html").generate(
        title=selection.title,
        style=files("projections.exports").joinpath("templates", "chronicle.css").read_text("utf-8"),
        for_players=selection.narrator.for_players,
        clock=world.clock,
        cast=[
            (f"c{n}", narrator.called(name))
            for n, name in enumerate(appearances)
            if not selection.narrator.is_npc(name)
        ],
        chapters=chapters(selection, _CHRONICLE_SHARE, counting.follow),
        stats=lambda: counting.result(selection.character),
        columns=COLUMNS,
        luck=LUCK,
        records=_records(selection, world, appearances),
        figure=figure,
        rows=lambda lines: "".join(_rows(lines)),
    )


def _printable(value: object) -> object:
    return names.UNPRINTABLE.sub("\ufffd", value) if type(value) is str and not value.isprintable() else value


def _rows(lines: Iterable[Line]) -> Iterator[str]:
    """Yield an HTML table row for each line. Rows are most of the page, and a template macro takes 3 times as long."""
    last = None
    for line in lines:
        time, cite, new = "", "", (line.at, line.entry) != last
        if new:
            time, cite, last = line.time, f" · #{line.entry} · {real_time(line.recorded)}", (line.at, line.entry)
        text = ("† " if line.tone == "death" else "") + _escaped(line.text)
        kind = f"{line.tone} new" if new else line.tone
        yield (f'<tr class="{kind}"><td>{time}</td><td>{text}</td><td>{_escaped(line.rule)}{cite}</td></tr>\n')


def _escaped(text: str) -> str:
    return html.escape(text if text.isprintable() else names.UNPRINTABLE.sub("\ufffd", text))


def _records(selection: Selection, world: World, appearances: dict[str, tuple[int, int]]) -> Iterator[_Record]:
    entries = selection.reader.newest() * (1 - _CHRONICLE_SHARE)
    lives = sum(last - first + 1 for first, last in appearances.values())
    searched, crowded = selection.last_to_die(appearances), len(appearances) > _MOST_DRAWN
    for number, (name, (first, last)) in enumerate(appearances.items()):
        drawn = not (crowded and selection.narrator.is_npc(name))
        yield _record(selection, world, f"c{number}", name, (first, last), drawn=drawn, searched=name in searched)
        selection.advance(entries * (last - first + 1) / lives)


def _record(
    selection: Selection, world: World, anchor: str, name: str, span: tuple[int, int], *, drawn: bool, searched: bool
) -> _Record:
    reader, narrator = selection.reader, selection.narrator
    today = reader.character(name)
    character = narrator.character(world.counterpart(today) or today)
    from_outside = narrator.for_players and narrator.is_npc(name)
    told = (line for passage in selection.about(name, *span) for line in selection.recorder.lines(passage, today.names))
    return _Record(
        anchor,
        selection.with_former(name),
        character.retired_at is not None,
        as_npc(world, character) if from_outside else numbers(world, character),
        None if from_outside else character.sheet.in_words(),
        drawn,
        None
        if from_outside or not drawn
        else chart(
            world.game.display.plots(world, character),
            selection.vitals(today.names, *span),
            character.own_time(world.clock),
            narrator.calendar,
        ),
        "".join(_rows(line for line in told if line.tone != "count")),
        (
            selection.autopsy(name, number, searched=searched)
            for number in selection.deaths(today.names, len(character.deaths) * drawn, *span)
        ),
    )
