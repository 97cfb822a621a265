"""Parses a formula's text into a Python syntax tree. The tree is only ever inspected, and never run."""

import ast
import re

from ledger.errors import Invalid
from ledger.games.language.schema import Formula
from ledger.model import limits
from ledger.model.gametime import DAY, HOUR, MINUTE

_STRAY = re.compile(r"[^A-Za-z0-9_ .,()'+\-*/%<>=!]|\*\*")
_SECONDS = {"s": 1, "m": MINUTE, "h": HOUR, "d": DAY}
_SHORTHAND = re.compile(
    r"""(?P<word>'[^']*')
    | \b(?P<count>[0-9]*)d(?P<sides>[0-9]+)\b
    | \b(?P<time>(?:[0-9]+[dhms])+)\b
    | (?<![.\w])(?P<unit>second|minute|hour|day|turn)s?\b
    | (?P<malformed>\b[0-9]+[A-Za-z_]\w*)""",
    re.VERBOSE,
)
_AFTER_A_VALUE = re.compile(r"(?:\)|\b(?!(?:and|or|not|if|else|in)\b)\w+)\s*$")


def parsed(formula: Formula) -> ast.expr:
    if not isinstance(formula, str):
        return ast.Constant(formula)
    if len(text := " ".join(formula.split())) > limits.FORMULA_LENGTH:
        raise Invalid(f"a formula can have {limits.FORMULA_LENGTH} characters at the most")
    if stray := _STRAY.search(text):
        advice = ": put a word in single quotes, as in 'fire'" if stray[0] in '"‘’“”' else ""  # noqa: RUF001
        raise Invalid(f"a formula cannot have {stray[0]!r} in it{advice}")
    try:
        return ast.parse(_SHORTHAND.sub(_spelled_out, text), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        advice = ": to compare, write ==" if re.search(r"(?<![<>=!])=(?!=)", text) else ""
        advice = ": write a dash in a name as _" if re.search(r"pick.*[a-z]-[a-z]+ ?=[^=]", text) else advice
        raise Invalid(f"{text!r:.120} cannot be read as a formula{advice}") from None


def _spelled_out(found: re.Match[str]) -> str:
    """Rewrite `2d6`, `1h30m` and `3 turns` as Python can parse them."""
    if found["malformed"]:
        raise Invalid(f"{found[0]!r:.40} is not a number, dice such as 2d6, or a time such as 90s")
    if found["sides"]:
        return f"dice({int(found['count'] or 1)}, {int(found['sides'])})"
    if found["time"]:
        return str(sum(int(number) * _SECONDS[unit] for number, unit in re.findall(r"([0-9]+)(\w)", found["time"])))
    if unit := found["unit"]:
        # `2 minutes` becomes `2 ** 60`, which is compiled as a product. `**` binds tightly, so `1h / 2 minutes` is 30.
        times = "** " if _AFTER_A_VALUE.search(found.string[: found.start()]) else ""
        return times + ("turn" if unit == "turn" else str(_SECONDS[unit[0]]))
    return found[0]
