"""Plain words for the errors of msgspec, which speak of Python's types and of JSON paths."""

import re

_PLACE = re.compile(r" - at (`key` in )?`\$(.*)`$")
_TYPES = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false", "array": "a list"}
_SAYINGS = {
    r"Expected `str` of length <= (\d+)": r"can have \1 characters at the most",
    r"Expected `\w+` of length <= (\d+)": r"can have \1 items at the most",
    r"Expected `\w+` of length >= .*": "cannot be empty",
    r"Expected `\w+` <= (.*)": r"can be \1 at the most",
    r"Expected `\w+` >= (.*)": r"must be \1 or more",
    r"Expected `str` matching.*": "is not written as it should be",
    r"Invalid (?:enum )?value (.*)": r"cannot be \1",
    r"Object missing required field `(.*)`": r"needs \1",
    r"Object contains unknown field `(.*)`": r"has no field \1",
}


def in_plain_words(error: Exception, whole: str) -> tuple[str, str | None]:
    """Return what a validation error says, and the field that it is in. `whole` names what was being read."""
    place = _PLACE.search(text := str(error))
    path = re.findall(r"\w+", place[2]) if place else []
    steps = [f"number {int(it) + 1}" if it.isdecimal() else it.replace("_", " ") for it in path]
    subject = ("a key of " if place and place[1] else "") + (" ".join(steps) or whole)
    return f"{subject} {_complaint(text[: place.start()] if place else text)}"[:300], next(iter(path), None)


def _complaint(text: str) -> str:
    for pattern, saying in _SAYINGS.items():
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return found.expand(saying)
    if found := re.match(r"Expected `(.*?)`", text):
        kinds = (_TYPES.get(kind, "a set of fields") for kind in found[1].split(" | ") if kind != "null")
        return f"must be {' or '.join(kinds)}"
    return f"cannot be read: {text}"
