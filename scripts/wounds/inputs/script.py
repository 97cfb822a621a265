"""Splitting of command lines into words, for a chat line or for a file given to `run`."""

import re
from collections.abc import Iterator

from ledger import BadFile
from ledger.model.progress import counted

_BLANK = " \t\r\n\u00a0"  # the no-break space comes with text pasted from a web page or a word processor
# Shell-like quoting, except that an apostrophe inside or at the end of a word is literal: K'tal, it's, the orcs'.
_PIECE = re.compile(
    rf"""
    "(?P<double>(?:\\.|[^"\\])*+)"
    | (?<!\w)'(?P<single>(?:[^']|(?<=\w)'(?=\w))*+)'
    | [\u201c\u201d](?P<curly>[^\u201c\u201d]*+)[\u201c\u201d]  # as a phone or a word processor corrects them
    | \\(?P<escaped>.)
    | (?P<bare>(?:[^{_BLANK}"'\\\u201c\u201d]|(?<=\w)')++)
    | (?P<blank>[{_BLANK}]++)
    | (?P<unclosed>.)
    """,
    re.VERBOSE | re.DOTALL,
)
# A # before a digit starts a number (an entry's or a room's), not a comment, unless it begins the line.
_COMMENT = re.compile(rf"^[{_BLANK}]*#|(?<=[{_BLANK}])#(?![0-9])")
_LONGEST_LINE = 250_000  # holds the line that `log` prints for a full roster


def lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the words of each line that holds a command. `text` is as `read_text` gives it."""
    for number, line in enumerate(counted("Reading", text.split("\n")), 1):
        if len(line) > _LONGEST_LINE:
            raise BadFile(f"line {number} is longer than {_LONGEST_LINE:,} characters")
        try:
            found = words(apart_from_comment(line)[0])
        except BadFile as fault:
            raise BadFile(f"line {number}: {fault}") from None
        if found:
            yield number, found


def words(line: str) -> list[str]:
    """Split a line into words, dropping a leading `wounds` if there is one."""
    found = split(line)
    return found[1:] if found[:1] == ["wounds"] else found


def apart_from_comment(line: str) -> tuple[str, str]:
    """Split a line of a file into its command and its comment."""
    comments = (it.start() for it in _PIECE.finditer(line) if it["bare"] and _COMMENT.match(line, it.start()))
    end = 0 if _COMMENT.match(line) else next(comments, len(line))
    return line[:end], line[end:]


def split(line: str) -> list[str]:
    found: list[list[str]] = [[]]
    for piece in _PIECE.finditer(line):
        match piece.lastgroup:
            case "blank":
                found.append([])
            case "unclosed":
                raise BadFile("a quotation is not closed: put the whole text in double quotes")
            case "double":
                found[-1].append(re.sub(r'\\([\\"])', r"\1", piece["double"]))
            case kind:
                found[-1].append(piece[kind or 0])
    return ["".join(pieces) for pieces in found if pieces]
