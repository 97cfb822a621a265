"""The Markdown export: a chronicle for a forum or a wiki."""

import re
from collections.abc import Iterator

from ledger.model import names
from projections.exports.chronicle import Chapter, ChronicleEntry, ToldFight, chapters, silence
from projections.exports.selection import Selection, real_time
from projections.narration import Line

# Characters that would act as inline markup, or turn a bare URL into a link.
_MARKUP = re.compile(
    r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|\[|\](?=[(\[:])|^[#>+-]|#$|\$(?=.*\$)|(?<=\w):(?=//)|(?<=www)\."
    # Obsidian's #tag, which needs more than digits; its %%comment%% and ==highlight==; and its ^block-id.
    r"|(?<![^\W_])#(?![0-9]*(?:[\s.,;:!?)]|$))|%(?=%)|(?<=%)%|=(?==)|(?<==)=|(?<![^\W_])\^(?=[A-Za-z0-9-])"
)
_NUMBERED = re.compile(r"^([0-9]+)([.)])(?= |$)")  # would start a numbered list
# These are escaped as HTML entities, since not every Markdown renderer honours a backslash before them.
_TAG, _ENTITY = re.compile(r"<(?=\S)"), re.compile(r"&(?=#?\w+;)")
_PLAIN = re.compile(r"(?:[A-Za-z]|[0-9]+ )[A-Za-z0-9 ,.:;'()%½¼¾⅛⅜⅝⅞-]*+(?<! )")
_CALL = re.compile(r"(?<![\w.])@(?=\S)|@(?=everyone|here)")


def escape(text: str, *, entities: bool = True) -> str:
    """Escape text for Markdown. For a chat, which shows HTML entities literally, `entities=False` uses backslashes."""
    if _PLAIN.fullmatch(text) and not ("www" in text or "  " in text or "%%" in text):  # most text, and much quicker
        return text
    text = _MARKUP.sub(r"\\\g<0>", names.UNPRINTABLE.sub("\ufffd", " ".join(text.split())))
    text = _NUMBERED.sub(r"\1\\\2", text)
    text = _TAG.sub("&lt;" if entities else r"\\<", _ENTITY.sub("&amp;" if entities else r"\\&", text))
    # A backslash does not stop an @-mention in a chat, but a zero-width space does.
    return _CALL.sub("@\u200b", text)


def write(selection: Selection) -> Iterator[str]:
    yield f"# {escape(selection.title)}\n\n*For the {selection.audience}.*\n"
    told = None
    for told in chapters(selection):
        yield f"\n## {escape(told.heading)}\n"
        yield from chapter(told, selection, level=3)
    if told is None:
        yield f"\n{escape(silence(selection))}\n"


def chapter(told: Chapter, selection: Selection, *, level: int) -> Iterator[str]:
    """Yield a session's story, with a heading of that `level` for each fight, and for each day between them."""
    calendar, cited = selection.narrator.calendar, not selection.narrator.for_players
    yield f"\n*Played {real_time(told.first.recorded)}, from {escape(calendar.format(told.first.clock))}.*\n"
    after = ""
    for part in told.parts:
        if isinstance(part, ToldFight):
            yield from _fight(part, calendar.format(part.summary.clock_from), level, cited=cited)
            after = ", after the fight"
            continue
        day = None
        for entry in part:
            rows = []
            for line in entry.lines:
                today, _, time = line.time.rpartition(" ")
                if today != day:
                    rows.append(f"\n{'#' * level} {escape(day := today)}{after}\n\n")
                    after = ""
                rows.append(f"- `{time}` {_said(line, entry, cited=cited)}\n")
            yield "".join(rows) + "\n" * (day is None) + _notes(entry)


def _fight(told: ToldFight, began: str, level: int, *, cited: bool) -> Iterator[str]:
    summary = told.summary
    yield f"\n{'#' * level} {escape(told.heading)}\n\n{escape(f'{summary.who} {summary.outcome}')}\n"
    yield f"\n*{escape(f'{began}. {told.order}')}*\n"
    for number, entries in told.rounds:
        rows = [f"\n{'#' * (level + 1)} Round {number}\n\n" if number else "\n"]
        for entry in entries:
            rows += [*(f"- {_said(line, entry, cited=cited)}\n" for line in entry.lines), _notes(entry)]
        yield "".join(rows)
    if told.table:
        headings, *cells = ([escape(cell) for cell in row] for row in told.table)
        ruled = [headings, ["---", *["--:"] * (len(headings) - 1)], *cells]
        yield "\n" + "".join(f"| {' | '.join(row)} |\n" for row in ruled)


def _said(line: Line, entry: ChronicleEntry, *, cited: bool) -> str:
    text = f"**† {escape(line.text)}**" if line.tone == "death" else escape(line.text)
    if not (cited and line is entry.lines[-1]):
        return text
    return f"{text} *({'entries' if entry.passages[1:] else 'entry'} {entry.numbers}, {real_time(line.recorded)})*"


def _notes(entry: ChronicleEntry) -> str:
    return "".join([f"- *Referee's note on entry {number}:* {escape(note)}\n" for note, number in entry.notes.items()])
