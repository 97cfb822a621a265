"""Errors in a game's file. Each names the key at fault, and offers the nearest right word."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ledger.errors import Invalid, Refused, SeveralFaults
from ledger.model import limits, names

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
OF_THE_GRAMMAR = ("and", "or", "not", "if", "else", "in")
_DIE = re.compile(r"d[0-9]+")
_MOST_TOLD = 50


class BadKey(Invalid):
    """A fault whose message begins with its `key` already."""

    key = ""


class FollowsFromAnother(Invalid):
    """A fault that is not worth telling: it uses a name whose own definition was at fault."""


class TooLarge(Invalid):
    """A file is past a limit, so that nothing more of it is looked at."""


def fault(key: str, problem: str) -> BadKey:
    error = BadKey(f"{key}: {problem}" if key else problem)
    error.key = key
    return error


class Faults:
    """Gathers a file's faults, so that one run can tell them all."""

    def __init__(self) -> None:
        self._found: dict[str, None] = {}
        self.unread: set[str] = set()  # the keys that could not be read, which are not blamed for anything else

    def __bool__(self) -> bool:
        return bool(self._found)

    def note(self, key: str, problem: str) -> None:
        self._add(fault(key, problem))

    @contextmanager
    def noting(self, key: str = "") -> Iterator[None]:
        """Note any fault that the block raises, and go on after it."""
        try:
            with at_key(key):
                yield
        except FollowsFromAnother:
            pass
        except BadKey as error:
            self._add(error)

    def _add(self, error: BadKey) -> None:
        if not any(f"{error.key}.".startswith((f"{it}.", f"{it}[")) for it in self.unread):
            self._found[str(error)] = None

    def raise_any(self) -> None:
        if len(found := list(self._found)) > 1:
            first = f", of which the first {_MOST_TOLD} are" if found[_MOST_TOLD:] else ""
            raise SeveralFaults("\n  ".join([f"it has {len(found):,} faults{first}:", *found[:_MOST_TOLD]]))
        if found:
            raise Invalid(found[0])


@contextmanager
def at_key(key: str) -> Iterator[None]:
    """Put a key before the message of any refusal that has none yet."""
    try:
        yield
    except (BadKey, FollowsFromAnother, TooLarge):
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
        advice = f": write {slug}" if _NAME.fullmatch(slug := names.slug(name)) and len(slug) <= most else ""
        raise fault(key, f"a name has up to {most} small letters, digits and dashes, and begins with a letter{advice}")
    if name in OF_THE_GRAMMAR or _DIE.fullmatch(name):
        raise fault(key, f"{name!r} is kept for formulas: choose another name")
    return name
