"""Judging a roll by the levels of a check."""

from functools import cache
from typing import NamedTuple

from ledger.engine.dice import Grade
from ledger.games.language.play.frame import Evaluate, Frame, Thrown, first_throws
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Sheet
from ledger.model.dice import Dice, Fall

_MOST_GRADERS = 200


class Judging(NamedTuple):
    """How one roll of a check is judged."""

    names: tuple[str, ...]  # of the levels, the best first
    tests: list[Evaluate]  # the formula of each
    target: int | None
    total_is_read: bool  # by later steps, so that two totals of one level can still differ in effect
    faces_are_read: bool  # likewise
    graders: dict[object, tuple[Sheet, HouseRules, Grade]]  # the cache of `grader`, which the step owns


def grader(frame: Frame, check: Judging, dice: Dice, plus: int, with_faces: bool) -> Grade:
    """Return the function that grades each total. It is cached, since forecasts grade every total of every roll."""
    sheet, rules, key = frame.who.sheet, frame.rules, (dice, plus, check.target, frame.who.name)
    if cached := check.graders.get(key):
        its_sheet, its_rules, its_grade = cached
        if its_rules is rules and its_sheet == sheet:
            return its_grade
    who = frame.who.copy()  # a check's levels read only the sheet and the settings

    @cache
    def grade(fall: Fall) -> tuple[int, ...]:
        natural, faces = dice.read(fall)
        level = judged(
            Frame(who, rules, 0), check, natural, plus, first_throws(dice, faces) if with_faces else ()
        ).level
        return (
            (level, natural, *faces) if check.faces_are_read else (level, natural) if check.total_is_read else (level,)
        )

    if len(check.graders) > _MOST_GRADERS:
        check.graders.clear()
    check.graders[key] = sheet, rules, grade
    return grade


def judged(frame: Frame, check: Judging | None, natural: int, plus: int, faces: tuple[int, ...]) -> Thrown:
    """Return the result of dice that show `natural`, with the level that it reaches if there is a check."""
    total = natural + plus
    if check is None:
        return Thrown(total, natural, faces=faces)
    of_the_steps, target = frame.values, check.target or 0
    frame.values = {"roll": Thrown(natural, natural, faces=faces), "total": total, "target": target}
    place = next(place for place, holds in enumerate(check.tests) if holds(frame))
    frame.values = of_the_steps
    return Thrown(total, natural, len(check.names) - 1 - place, check.names[place], faces, target, check.names)
