"""Printed commands, quoted so that they can be pasted into the shell of the system that printed them."""

import re
import sys

from ledger.model.commands.spelling import is_bare
from wounds.inputs.script import apart_from_comment, split


def for_shell(line: str) -> str:
    """`line` is quoted as `spell` does it, for a POSIX shell and for `run`."""
    return for_cmd(line) if sys.platform == "win32" else line


def for_cmd(line: str) -> str:
    """To cmd, a single quote is just a letter."""
    command, comment = apart_from_comment(line)
    return "  ".join(filter(None, [" ".join(map(_quoted_for_cmd, split(command))), comment]))


def _quoted_for_cmd(word: str) -> str:
    could_be_a_variable = word.count("%") > 1
    if is_bare(word) and not could_be_a_variable:
        return word
    # Quotes do not stop cmd from expanding %NAME%, so each % stands outside them, behind its escape.
    return "^%".join(map(_in_quotes, word.split("%"))) if could_be_a_variable else _in_quotes(word)


def _in_quotes(text: str) -> str:
    """A backslash is special only before a quote. A quote is doubled, since cmd would take \\" for the closing one."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'
