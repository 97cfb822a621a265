"""Formatting of output rows as chat messages: code blocks whose text cannot close the block or @-mention anyone."""

import re
from collections.abc import Iterable, Iterator

from projections.exports.digest import MOST_CHARACTERS, chat_length
from wounds.chat.guest import Styled

MOST_MESSAGES = 4
_FENCE = "```"
_ROOM = MOST_CHARACTERS - 150  # leaves room for the code fences and a truncation notice
_LONGEST_PIECE = _ROOM // 2 - 1  # fits even where every character counts twice
# A zero-width space is put after each match, so that backticks cannot form a fence, nor an @ a mention.
_LIVE = re.compile(r"`(?=`)|@(?=\S)")
_ADVICE = "Ask for less, such as one character or one session."


def as_messages(rows: list[list[Styled]], *, complete: bool = True) -> list[str]:
    """Split rows into at most `MOST_MESSAGES` messages.

    An answer that is too long loses its middle, since its end has the newest entries and the warnings. If `complete` is
    false, the answer was already truncated, and loses its end instead.
    """
    lines = [piece for row in rows for piece in _pieces(row)]
    pages = list(_pages(lines))
    if len(pages) <= MOST_MESSAGES:
        return list(map(_fenced, pages))
    if not complete:
        *first, last = map(_fenced, pages[:MOST_MESSAGES])
        return [*first, f"{last}\n*The rest is cut. {_ADVICE}*"]
    head, tail = pages[: MOST_MESSAGES - 1], next(_pages(reversed(lines)))[::-1]
    left_out = len(lines) - sum(map(len, [*head, tail]))
    return [*map(_fenced, head), f"*Cut here: {left_out:,} more lines are left out. {_ADVICE}*\n{_fenced(tail)}"]


def _pieces(row: list[Styled]) -> list[str]:
    line = _LIVE.sub("\\g<0>\u200b", "".join(span.text for span in row)).rstrip()
    return [line[at : at + _LONGEST_PIECE] for at in range(0, len(line) or 1, _LONGEST_PIECE)]


def _pages(lines: Iterable[str]) -> Iterator[list[str]]:
    page: list[str] = []
    used = 0
    for line in lines:
        if used + chat_length(line) > _ROOM:
            yield page
            page, used = [], 0
        page.append(line)
        used += chat_length(line) + 1
    yield page


def _fenced(lines: list[str]) -> str:
    return "\n".join([_FENCE, *lines, _FENCE])
