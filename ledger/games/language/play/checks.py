"""Judging a roll by the levels of a check."""

from functools import cache
from typing import NamedTuple

from ledger.engine.dice import Grade
from ledger.games.language.play.frame import Evaluate, Frame, Thrown
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Sheet
from ledger.model.dice import Dice

_MOST_GRADERS = 200


class Judging(NamedTuple):
    """How a roll is judged: by its `levels`, the best first. If it `counts`, later steps read its number too."""

    levels: list[tuple[str, Evaluate]]
    target: int | None
    counts: bool
    known: dict[object, tuple[Sheet, HouseRules, Grade]]  # its step's cache of grades


def grader(frame: Frame, check: Judging, dice: Dice, plus: int, with_faces: bool) -> Grade:
    """Return the function that grades each total. It is cached, since forecasts grade every total of every roll."""
    sheet, rules, key = frame.who.sheet, frame.rules, (dice.label, plus, check.target, frame.who.name)
    if (found := check.known.get(key)) and found[0] is sheet and found[1] is rules:
        return found[2]
    who = frame.who.copy()  # a check's levels read only the sheet and the settings

    @cache
    def grade(natural: int) -> tuple[int, ...]:
        level = judged(Frame(who, rules, 0), check, natural, plus, dice.faces_of(natural) if with_faces else ()).level
        return (level, natural) if check.counts else (level,)

    if len(check.known) > _MOST_GRADERS:
        check.known.clear()
    check.known[key] = sheet, rules, grade
    return grade


def judged(frame: Frame, check: Judging | None, natural: int, plus: int, faces: tuple[int, ...]) -> Thrown:
    if check is None:
        return Thrown(natural + plus, natural, 0, "", faces)
    values = frame.values
    frame.values = {
        "roll": Thrown(natural, natural, 0, "", faces),
        "total": natural + plus,
        "target": check.target or 0,
    }
    place = next(place for place, (_, holds) in enumerate(check.levels) if holds(frame))
    frame.values = values
    return Thrown(
        natural + plus, natural, len(check.levels) - 1 - place, check.levels[place][0], faces, check.target or 0
    )
