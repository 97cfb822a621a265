"""Parses a formula's text into a Python syntax tree. The tree is only ever inspected, and never run."""

import ast
import re
from functools import partial
from keyword import kwlist

from ledger.errors import Invalid
from ledger.games.language.compiling.faults import OF_THE_GRAMMAR
from ledger.games.language.schema import Formula
from ledger.model import limits
from ledger.model.gametime import DAY, HOUR, MINUTE

_STRAY = re.compile(r"[^A-Za-z0-9_ .,()'+\-*/%<>=!]|\*\*")
_QUOTED = "|".join(rf"{mark}[^{mark}\\]*{mark}" for mark in "'\"")
_DISGUISE = "\u00e9"  # added to a name such as `raise` while Python parses it. No name can have this letter
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_SHORTHAND = re.compile(
    rf"""(?P<word>{_QUOTED})
    | \b(?P<count>[0-9]*)d(?P<sides>[0-9]+)\b
    | \b(?P<notation>[0-9]*d[0-9]+[ekcx]\w*)
    | \b(?P<time>(?:[0-9]+[wdhms])+)\b
    | (?<![.\w])(?P<unit>second|minute|hour|day|week|turn)s?\b
    | \b(?P<python>{"|".join(it for it in kwlist if it.islower() and it not in OF_THE_GRAMMAR)})\b
    | (?P<malformed>\b[0-9]+[A-Za-z_]\w*)""",
    re.VERBOSE,
)
_AFTER_A_VALUE = re.compile(r"(?:\)|\b(?!(?:and|or|not|if|else|in)\b)\w+)\s*$")


def parsed(formula: Formula, language: int) -> ast.expr:
    if not isinstance(formula, str):
        return ast.Constant(formula)
    if len(text := " ".join(formula.split())) > limits.FORMULA_LENGTH:
        raise Invalid(f"a formula can have {limits.FORMULA_LENGTH} characters at the most")
    if stray := _STRAY.search(re.sub(_QUOTED, "''", text) if language > 1 else text):
        advice = ": put a word in single quotes, as in 'fire'" if stray[0] in '"‘’“”' else ""  # noqa: RUF001
        raise Invalid(f"a formula cannot have {stray[0]!r} in it{advice}")
    try:
        tree = ast.parse(spelled := _SHORTHAND.sub(partial(_spelled_out, language), text), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Invalid(f"{text!r:.120} cannot be read as a formula{_advice(text)}") from None
    for node in ast.walk(tree) if _DISGUISE in spelled else ():
        for field in ("id", "attr", "arg"):
            if name := getattr(node, field, None):
                setattr(node, field, name.removesuffix(_DISGUISE))
    return tree


def _advice(text: str) -> str:
    if re.search(r"pick.*[a-z]-[a-z]+ ?=[^=]", text):
        return ": write a dash in a name as _"
    if re.search(r"(?<![<>=!])=(?!=)", text):
        return ": to compare, write =="
    if re.search(r"[\w)] ?\b(month|year|round)s?$|[0-9] ?(month|year|round)s?\b", text):
        return ": a time is in seconds, minutes, hours, days, weeks or turns"
    if re.search(r"[\w)] d[0-9]+\b|\)d[0-9]", text):
        return ": for a number of dice that is worked out, write dice(might + 2, 6)"
    if re.search(r"[0-9]!(?!=)", text):
        return ": for dice that explode, write explode(2d6)"
    return ": put a text in single quotes, as in 'cracked ribs'" if re.fullmatch("[A-Za-z ]+", text) else ""


def _spelled_out(language: int, found: re.Match[str]) -> str:
    """Rewrite `2d6`, `1h30m` and `3 turns` as Python can parse them."""
    if found["python"]:
        return found[0] + _DISGUISE
    if found["notation"] and language > 1:
        return f"dice('{found[0]}')"
    if found["malformed"] or (found["notation"] and found[0][0].isdigit()):
        raise Invalid(f"{found[0]!r:.40} is not a number, dice such as 2d6, or a time such as 90s")
    if found["sides"]:
        return f"dice({int(found['count'] or 1)}, {int(found['sides'])})"
    if found["time"]:
        return str(sum(int(number) * _SECONDS[unit] for number, unit in re.findall(r"([0-9]+)(\w)", found["time"])))
    if unit := found["unit"]:
        # `2 minutes` becomes `2 ** 60`, which is compiled as a product. `**` binds tightly, so `1h / 2 minutes` is 30.
        times = "** " if _AFTER_A_VALUE.search(found.string[: found.start()]) else ""
        if unit == "week" and not times:  # by itself it is a name like any other, which a file may have taken
            return found[0]
        return times + ("turn" if unit == "turn" else str(_SECONDS[unit[0]]))
    return found[0]
