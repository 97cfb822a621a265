"""A chronicle for a forum or a wiki."""

import re
from collections.abc import Iterator

from ledger.values import names
from projections.exports.selection import Selection, real_time

# All that Markdown gives a meaning to inside a line. The last three would make a link of a bare address.
_MARKUP = re.compile(r"[\\`*_\[\]|~#$]|(?<=\w):(?=//)|(?<=www)\.|@")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape(text: str) -> str:
    # Entities for HTML, since not every Markdown honours a backslash there.
    return _MARKUP.sub(r"\\\g<0>", names.UNPRINTABLE.sub("\ufffd", " ".join(text.split()))).translate(_ENTITIES)


def write(selection: Selection) -> Iterator[str]:
    yield f"# {escape(selection.title)}\n"
    for heading, first, entries in selection.chapters():
        began = selection.narrator.calendar.format(first.clock)
        yield f"\n## {escape(heading)}\n\n*Played {real_time(first.recorded)}, from {began}.*\n"
        day = None
        for passage, lines, note in entries:
            told = []
            for line in lines:
                today, _, time = line.time.rpartition(" ")
                if today != day:
                    told.append(f"\n### {(day := today)}\n\n")
                text = f"**† {escape(line.text)}**" if line.tone == "death" else escape(line.text)
                cite = f" *(entry {line.entry}, {real_time(line.recorded)})*" if line is lines[-1] else ""
                told.append(f"- `{time}` {text}{cite}\n")
            if note:
                told.append(
                    f"{'' if day else chr(10)}- *Referee's note on entry {passage.step.entry}:* {escape(note)}\n"
                )
            yield "".join(told)
