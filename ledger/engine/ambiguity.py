"""Refusals of input that could mean two things: something that is given twice, and a number with a plus sign."""

import re
from collections.abc import Callable, Iterable

from ledger.errors import Invalid
from ledger.model.commands.fields import Field

_SIGNED = re.compile(r"\s*\+\s*([0-9]{1,30}) ?%?\s*")


def require_once(keys: Iterable[str], meaning: Callable[[str], str] = str, within: str = "") -> None:
    """Raise `Invalid` if two keys have the same `meaning`, since one would silently replace the other."""
    seen: set[str] = set()
    for key in keys:
        if meaning(key) in seen:
            raise Invalid(within + twice(key))
        seen.add(meaning(key))


def twice(what: str, several: str | None = None) -> str:
    """Say that something is given twice. `several` is an example of several values in one, if it can have them."""
    advice = f"put all its values in one, as in {what} {several}" if several else "give it once"
    return f"{what if what.isprintable() else repr(what):.80} is given twice: {advice}"


def several_in_one(field: Field) -> str | None:
    """Return an example of several values for a field that takes them as one text."""
    if field.metavar == "SPEC":
        return "2,head=1"
    return "Orc1,Orc2" if field.name == "name" and field.role == "character" else None


def signed(given: object) -> int | None:
    """Return the number in a text such as `+5`, or None for any other value."""
    return int(found[1]) if isinstance(given, str) and (found := _SIGNED.fullmatch(given)) else None


def require_no_sign(field: Field, given: object) -> None:
    """Raise `Invalid` for `+5` in a field that cannot be negative: it is likely meant as a change or a modifier."""
    if field.is_never_negative and (number := signed(given)) is not None:
        raise Invalid(not_a_change(field.key, number), field=field.key)


def not_a_change(what: str, number: int) -> str:
    return f"{what} takes the number itself, not a change or a modifier such as +{number}: give the total, with no sign"
