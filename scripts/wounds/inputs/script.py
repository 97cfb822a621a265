"""A file of commands for `run`, one a line."""

import re
import shlex
from collections.abc import Iterator

from ledger import BadFile

# As in a shell, a # starts a comment only outside quotes and at the start of a word.
_BEFORE_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*+"|'[^']*+'|\\.|(?<=\S)#|[^#])*+""")
_LONGEST_LINE = 250_000  # holds the line that `log` prints for a full roster


def lines(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line that holds a command, as its number and its words. `text` is as `read_text` gives it."""
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise BadFile(f"line {number} is longer than {_LONGEST_LINE:,} characters")
        try:
            found = words(line)
        except BadFile as fault:
            raise BadFile(f"line {number}: {fault}") from None
        if found:
            yield number, found


def words(line: str) -> list[str]:
    """Those after `wounds`, which may be left out."""
    try:
        found = split(line)
    except ValueError:
        advice = """put text that has an apostrophe in double quotes, as in "Peter's arm\""""
        raise BadFile(f"a quotation is not closed; {advice}") from None
    return found[1:] if found[:1] == ["wounds"] else found


def apart_from_comment(line: str) -> tuple[str, str]:
    end = found.end() if (found := _BEFORE_COMMENT.match(line)) else len(line)
    return line[:end], line[end:]


def split(line: str) -> list[str]:
    lexer = shlex.shlex(apart_from_comment(line)[0], posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.whitespace += "\u00a0"  # pasted from a web page or a word processor
    return list(lexer)
