"""Quoting of printed commands, so that they can be pasted into this system's shell."""

import re
import sys

from ledger.model.commands.spelling import is_bare
from wounds.inputs.script import apart_from_comment, split


def for_shell(line: str) -> str:
    """Quote a line for this system's shell. `line` comes quoted by `spell`, for a POSIX shell and for `run`."""
    return for_cmd(line) if sys.platform == "win32" else line


def for_cmd(line: str) -> str:
    """Requote a line for Windows cmd, where a single quote is an ordinary character."""
    command, comment = apart_from_comment(line)
    return "  ".join(filter(None, [" ".join(map(_quoted_for_cmd, split(command))), comment]))


def _quoted_for_cmd(word: str) -> str:
    could_be_a_variable = word.count("%") > 1
    if is_bare(word) and not could_be_a_variable:
        return word
    # cmd expands %NAME% even inside quotes, so each % is put outside them and escaped with ^.
    return "^%".join(map(_in_quotes, word.split("%"))) if could_be_a_variable else _in_quotes(word)


def _in_quotes(text: str) -> str:
    """Double-quote text for cmd.

    Backslashes are doubled only before a quote, where they are special. A quote is doubled, since cmd would take \\"
    for the closing one.
    """
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'
