"""The HTML export: one self-contained, printable page with the chronicle and a record for each character."""

from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache, partial
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger import Passage, World
from ledger.model import words
from ledger.model.progress import counted
from projections.autopsy import Autopsy
from projections.exports.chart import Chart, chart
from projections.exports.chronicle import chapters, silence
from projections.exports.fight_chart import fight_chart
from projections.exports.html_rows import Rows, printable
from projections.exports.html_story import HtmlStory
from projections.exports.records import MedicalRecord, Records
from projections.exports.selection import Selection, real_time
from projections.exports.spool import Spool
from projections.figure import Figure, figure
from projections.narration import Line
from projections.playback import Playback
from projections.stats import COLUMNS, LUCK, Counting
from projections.status import NpcStatus, OwnStatus, as_npc, numbers

_MOST_DRAWN = 1_000  # NPCs, the last to appear; any others get no body, chart or autopsy
_MOST_WORK = 30_000
_PASS_SHARE = 0.5  # the rough share of the export's time that its pass over the story takes
_CHRONICLE = "chronicle"
_STYLES = "chronicle.css", "story.css"


class _Section(NamedTuple):
    """One character's part of the page. `sheet` and `chart` are None if the audience may not see the numbers."""

    anchor: str
    name: str
    retired: bool
    status: NpcStatus | OwnStatus
    sheet: str | None
    figure: Figure | None
    chart: Chart | None
    rows: Iterator[str] | None
    autopsies: list[Autopsy]


def write(selection: Selection) -> Iterator[str]:
    """Yield the page. Its head names those who appear, so the story is read first, and its text put aside."""
    narrator, rows = selection.narrator, Rows(for_players=selection.narrator.for_players)
    templates = _templates(selection, rows)
    playback = Playback(selection.reader, next(selection.story()).position)
    with closing(Spool()) as spool:

        def file(record: MedicalRecord, line: Line) -> None:
            spool.add(record, rows.one(line, new=record.last_line != (line.at, line.entry)))
            record.last_line = line.at, line.entry

        records, counting = Records(selection, playback, file), Counting(narrator, playback)

        def follow(passage: Passage) -> None:
            records.follow(passage)
            counting.follow(passage)

        story = HtmlStory(rows, narrator.is_npc)
        for piece in templates.get_template("chronicle.html").generate(
            chapters=chapters(selection, _PASS_SHARE, follow, counting),
            story=story,
            fight_chart=partial(fight_chart, narrator),
            silence=silence(selection),
        ):
            spool.add(_CHRONICLE, piece)
        world, kept = selection.final_state(), records.kept()
        yield from templates.get_template("page.html").generate(
            title=selection.title,
            style="".join(files("projections.exports").joinpath("templates", it).read_text("utf-8") for it in _STYLES),
            contents=story.contents,
            clock=world.clock,
            cast=[(f"c{n}", narrator.called(it.name)) for n, it in enumerate(kept) if not it.npc],
            chronicle=spool.take(_CHRONICLE),
            stats=counting.result(selection.character),
            sections=_sections(selection, world, kept, spool),
            cited=lambda: rows.key(narrator.game.rulebook),
        )


def _templates(selection: Selection, rows: Rows) -> Environment:
    environment = Environment(
        loader=PackageLoader("projections.exports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=printable,
    )
    environment.filters |= {
        "real_time": real_time,
        "moment": selection.narrator.calendar.format,
        "plain": words.plain,
        "dying": selection.narrator.voice.dying,
    }
    environment.globals |= {
        "for_players": selection.narrator.for_players,
        "columns": COLUMNS,
        "luck": LUCK,
        "rows": rows.many,
        "cite": rows.cite,
    }
    return environment


def _sections(selection: Selection, world: World, records: list[MedicalRecord], spool: Spool) -> Iterator[_Section]:
    entries = selection.reader.newest() * (1 - _PASS_SHARE)
    drawn = {*(it for it in records if not it.npc), *_latest_npcs(records)}
    selection.search([(it.name, *death) for it in records if not it.npc for death in it.deaths])
    for number, record in enumerate(counted("Writing the records", records)):
        rows = spool.take(record) if record in spool else None
        yield _section(selection, world, f"c{number}", record, rows, drawn=record in drawn)
        selection.advance(entries / len(records))


def _latest_npcs(records: list[MedicalRecord]) -> Iterator[MedicalRecord]:
    """Yield the NPCs who get a body, a chart and an autopsy. An autopsy's work grows with the crowd at the death."""
    work = 0
    for record in [it for it in reversed(records) if it.npc][:_MOST_DRAWN]:
        if (work := work + record.crowd) > _MOST_WORK:
            return
        yield record


def _section(
    selection: Selection, world: World, anchor: str, record: MedicalRecord, rows: Iterator[str] | None, *, drawn: bool
) -> _Section:
    narrator, today = selection.narrator, selection.character_today(record.name)
    character = narrator.character(world.counterpart(today) or today)
    from_outside, charted = narrator.for_players and record.npc, None
    status = as_npc(world, character) if from_outside else numbers(world, character)
    if drawn and record.trace:
        plots, until = world.game.display.plots(world, character), character.own_time(world.clock)
        charted = chart(plots, record.trace.samples, until, narrator.calendar)
    return _Section(
        anchor,
        selection.with_former(record.name),
        character.retired_at is not None,
        status,
        None if from_outside else character.sheet.in_words(),
        _figure(tuple(status.locations)) if drawn else None,
        charted,
        rows,
        [selection.autopsy(record.name, number) for number, _ in record.deaths if drawn],
    )


@lru_cache(64)
def _figure(locations: tuple[str, ...]) -> Figure:
    return figure(dict.fromkeys(locations))
