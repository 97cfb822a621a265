"""The Markdown export: a chronicle for a forum or a wiki."""

import re
from collections.abc import Iterator

from ledger.model import names
from projections.exports.chronicle import Chapter, chapters
from projections.exports.selection import Selection, real_time

# Characters that would act as inline markup, or turn a bare URL into a link.
_MARKUP = re.compile(
    r"[\\`*|~]|(?<![^\W_])_|_(?![^\W_])|\[|\](?=[(\[:])|^[#>+-]|#$|\$(?=.*\$)|(?<=\w):(?=//)|(?<=www)\."
    # Obsidian's #tag, which needs more than digits; its %%comment%% and ==highlight==; and its ^block-id.
    r"|(?<![^\W_])#(?![0-9]*(?:[\s.,;:!?)]|$))|%(?=%)|(?<=%)%|=(?==)|(?<==)=|(?<![^\W_])\^(?=[A-Za-z0-9-])"
)
_NUMBERED = re.compile(r"^([0-9]+)([.)])(?= |$)")  # would start a numbered list
# These are escaped as HTML entities, since not every Markdown renderer honours a backslash before them.
_TAG, _ENTITY = re.compile(r"<(?=\S)"), re.compile(r"&(?=#?\w+;)")
_PLAIN = re.compile(r"(?!.*(?:www|  |%%))[A-Za-z][A-Za-z0-9 ,.:;'()%-]*(?<! )")
_CALL = re.compile(r"(?<![\w.])@(?=\S)|@(?=everyone|here)")


def escape(text: str, *, entities: bool = True) -> str:
    """Escape text for Markdown. For a chat, which shows HTML entities literally, `entities=False` uses backslashes."""
    if _PLAIN.fullmatch(text):  # most text, and much quicker to check
        return text
    text = _MARKUP.sub(r"\\\g<0>", names.UNPRINTABLE.sub("\ufffd", " ".join(text.split())))
    text = _NUMBERED.sub(r"\1\\\2", text)
    text = _TAG.sub("&lt;" if entities else r"\\<", _ENTITY.sub("&amp;" if entities else r"\\&", text))
    # A backslash does not stop an @-mention in a chat, but a zero-width space does.
    return _CALL.sub("@\u200b", text)


def write(selection: Selection) -> Iterator[str]:
    yield f"# {escape(selection.title)}\n\n*For the {selection.audience}.*\n"
    for told in chapters(selection):
        yield f"\n## {escape(told.heading)}\n"
        yield from chapter(told, selection, level=3)


def chapter(told: Chapter, selection: Selection, *, level: int) -> Iterator[str]:
    """Yield a session's story, with a heading of that `level` for each day."""
    began, day = selection.narrator.calendar.format(told.first.clock), None
    yield f"\n*Played {real_time(told.first.recorded)}, from {escape(began)}.*\n"
    for passage, lines, note in told.entries:
        rows = []
        for line in lines:
            today, _, time = line.time.rpartition(" ")
            if today != day:
                rows.append(f"\n{'#' * level} {escape(day := today)}\n\n")
            text = f"**† {escape(line.text)}**" if line.tone == "death" else escape(line.text)
            cite = f" *(entry {line.entry}, {real_time(line.recorded)})*" if line is lines[-1] else ""
            rows.append(f"- `{time}` {text}{cite}\n")
        if note:
            rows.append(f"{'' if day else chr(10)}- *Referee's note on entry {passage.step.entry}:* {escape(note)}\n")
        yield "".join(rows)
