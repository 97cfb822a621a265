"""Errors in a game's file. Each names the key at fault, and offers the nearest right word."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from keyword import iskeyword

from ledger.errors import Invalid, Refused
from ledger.model import limits, names

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_DIE = re.compile(r"d[0-9]+")


class BadKey(Invalid):
    """A fault whose message begins with its key already."""


def fault(key: str, problem: str) -> BadKey:
    return BadKey(f"{key}: {problem}" if key else problem)


@contextmanager
def at_key(key: str) -> Iterator[None]:
    """Put a key before the message of any refusal that has none yet."""
    try:
        yield
    except BadKey:
        raise
    except Refused as refusal:
        raise fault(key, str(refusal)) from None


def known(key: str, name: str, choices: Collection[str], what: str) -> str:
    """Return `name`, or raise a fault unless it is one of the `choices`."""
    if name not in choices:
        hint = names.hint(name[:80], choices) if choices else ", and there is none"
        raise fault(key, f"{name[:80]!r} is not {what}{hint}")
    return name


def well_named(key: str, name: str) -> str:
    """Return `name`, or raise a fault unless it can be typed as an option and written in a formula."""
    if len(name) > limits.AFFLICTION_NAME_LENGTH or not _NAME.fullmatch(name):
        most = limits.AFFLICTION_NAME_LENGTH
        raise fault(key, f"a name has up to {most} small letters, digits and dashes, and begins with a letter")
    if iskeyword(name) or _DIE.fullmatch(name):
        raise fault(key, f"{name!r} is kept for formulas: choose another name")
    return name
