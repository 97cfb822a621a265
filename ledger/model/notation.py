"""Reads dice from text, such as `2d6+1` or `4d6kh3`, and the throws that a table types for them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from ledger.errors import Invalid
from ledger.model import limits
from ledger.model.dice import Dice, DiceSet, Die, Fall, dice_of

_RUN = r"(?=[0-9]+d|d[0-9])([0-9]{0,9})d([0-9]{0,9})(?:[e!](b?)(o?)([0-9]{0,9})())?"  # its last group: it explodes
_ONE_RUN = re.compile(_RUN)
_TERM = re.compile(
    rf"""(?P<sign>[+-])(?:
        (?P<runs>{_RUN}|\({_RUN}(?:,{_RUN})*\))
        (?:k(?P<end>[hl])(?P<keep>[0-9]{{0,3}}))?
        (?:cs(?:>=)?(?P<at_least>[0-9]{{1,4}}))?
        (?:x(?P<times>[0-9]{{1,4}}))?
      | (?P<number>[0-9]{{1,9}}))""",
    re.VERBOSE,
)
_MULTIPLIED = re.compile(r"\(([^,]+)\)x([0-9]{1,4})")
_THROWS = re.compile(r"[0-9]{1,5}([,/][0-9]{1,5})*")
_MOST_SETS = 8


@lru_cache(256)
def parse_dice(text: str, what: str = "damage") -> Dice:
    """Parse dice such as `2d6+1`, `3d` (three six-sided dice), `(2d6+1)x2`, `2d6e`, `4d6kh3` or `5d6cs6`."""
    typed, times = re.sub("[*\u00d7]", "x", "".join(text.lower().split())).replace("\u2212", "-"), 1
    if whole := _MULTIPLIED.fullmatch(typed):
        typed, times = whole[1], int(whole[2])
    terms = list(_TERM.finditer(typed := f"+{typed}"))
    if _TERM.sub("", typed) or not any(it["runs"] for it in terms):
        raise Invalid(f"{what} is a whole number from 0 to {limits.NUMBER:,}, or dice such as 2d6+1, not {text!r}")
    if sum(bool(it["runs"]) for it in terms) > _MOST_SETS:
        raise Invalid(f"{text!r}: add up {_MOST_SETS} sets of dice at the most")
    sets = tuple(_set_of(it, times, text) for it in terms if it["runs"])
    dice = dice_of(sets, sum(int(it["sign"] + it["number"]) * times for it in terms if it["number"]))
    if not is_within_limits(dice):
        raise _past_limits(text)
    return dice


def is_within_limits(dice: Dice) -> bool:
    """Return whether some dice are few and small enough to roll. Explosions do not count."""
    reach = sum(die.sides * abs(it.times) for it in dice.sets for die in it.dice) + dice.plus
    return len(dice.each) <= limits.DICE and reach <= limits.NUMBER


def _past_limits(text: str) -> Invalid:
    return Invalid(f"{text!r}: roll 1 to {limits.DICE} dice that can show {limits.NUMBER:,} at the most")


def _set_of(term: re.Match[str], times: int, text: str) -> DiceSet:
    dice = tuple(die for run in _ONE_RUN.finditer(term["runs"]) for die in _dice_of(run, text))
    keep = int(term["keep"] or 1) * {"h": 1, "l": -1, None: 0}[term["end"]]
    if (term["end"] and not keep) or not int(term["at_least"] or 1):
        raise Invalid(f"{text!r}: the number after kh, kl or cs is 1 or more")
    if not (times := times * int(term["sign"] + (term["times"] or "1"))):
        raise _past_limits(text)
    return DiceSet(dice, times, keep, int(term["at_least"] or 0))


def _dice_of(run: re.Match[str], text: str) -> list[Die]:
    number, sides, both_ways, once, face, explodes = run.groups()
    die = Die(int(sides or 6))
    if not (1 <= int(number or 1) <= limits.DICE and 1 <= die.sides <= limits.NUMBER):
        raise _past_limits(text)
    if face and int(face) != die.sides:
        raise Invalid(f"{text!r}: a die explodes only on its highest face")
    return [die if explodes is None else die.exploding(once=bool(once), both_ways=bool(both_ways))] * int(number or 1)


def parse_throws(typed: int | str) -> list[Fall]:
    """Parse what the table threw for a roll: a total or the faces, as in `6,6,2`, with `/` before each repeat."""
    if not _THROWS.fullmatch(text := re.sub(r"\s*([,/])\s*", r"\1", str(typed).strip())):
        raise Invalid(f"a throw is a total such as 9 or the faces such as 6,6,2, and not {text[:40]!r}")
    falls = [tuple(map(int, each.split(","))) for each in text.split("/")]
    return [faces if faces[1:] else faces[0] for faces in falls]


def faces_typed(dice: Dice, typed: tuple[int, ...], further: Iterator[int]) -> tuple[int, ...]:
    """Return what each die came to, given the table's throws in order. Raises `Invalid` if they do not fit.

    A die that exploded is followed by its next throw, or is typed as its sum. If the last die is still exploding where
    the throws end, it takes the `further` ones.
    """
    left, results = list(reversed(typed)), []

    def throws(die: Die) -> Iterator[int]:
        while left:
            if not 1 <= (face := left.pop()) <= die.sides:
                raise Invalid(f"a d{die.sides} cannot show {face}")
            yield face

    for die in dice.each:
        if not left:
            break
        is_a_sum = left[-1] > die.sides and left[-1] in die.chances()
        results.append(left.pop() if is_a_sum else die.result(chain(throws(die), further)))
    if left or len(results) < len(dice.each):
        more = ", each followed by its next throw if it explodes" if any(die.again for die in dice.each) else ""
        wanted = f"{dice.label} takes {len(dice.each)} face{'s' * (len(dice.each) > 1)}{more}"
        raise Invalid(wanted + (". For a roll that is made again, put / between its throws" if left else ""))
    return tuple(results)
