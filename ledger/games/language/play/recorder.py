"""Records what steps do to one character: their rolls, what they say, and what they note in memory."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ledger.engine.throws import Check
from ledger.errors import Refused
from ledger.games.language.impacts import REST, PoolName, Thing
from ledger.games.language.play.book import Book
from ledger.games.language.play.checks import Judging, grader, judged
from ledger.games.language.play.events import CheckMade, Remembered, Said, Scene
from ledger.games.language.play.frame import Frame, Thrown, first_throws
from ledger.games.language.play.state import Character, Injury, Values
from ledger.games.language.schema import in_formulas
from ledger.model import limits, names
from ledger.model.dice import Dice, Fall, dice_of
from ledger.model.notation import is_within_limits


class Purpose(NamedTuple):
    """What a roll is for. One with a `name` can be typed. `row` gives the text of a table's row for a total."""

    name: str = ""
    called: str = "roll"
    check: Judging | None = None
    with_faces: bool = False
    row: Callable[[int], str] | None = None
    veiled: bool = False


class Recorder:
    """One action or timer at work. `origin` is the entry to blame for what happens."""

    def __init__(self, scene: Scene, book: Book, who: Character, origin: int | None = None) -> None:
        self.scene, self.book, self.who = scene, book, who
        self.origin = origin or scene.entry
        self.typed: dict[str, list[Fall]] = {}  # by the roll's name, the table's throws that have not been used yet
        self.parts: list[tuple[Thrown, str | None]] = []  # the damage and the type of each part of a blow
        self.quiet = False  # whether what it does goes untold
        self.tending: Injury | None = None  # the only wound that its healing may mend
        self.changed: set[Thing] = {REST}  # what has changed since the states were last brought up to date
        self.harmed = False  # whether a wound was dealt or a pool lowered, which can break a rest

    def frame(self, rule: str, here: str | None = None) -> Frame:
        frame = Frame(self.who, self.scene.rules, self.scene.now, here)
        frame.throw, frame.rule = self.roll, rule
        return frame

    def record(self, kind: Any, rule: str, location: str | None, *fields: Any, **named: Any) -> None:
        scene, named = self.scene, named | {"tone": "count"} if self.quiet else named
        scene.record(kind(scene.now, rule, self.who.name, *fields, location=location, origin=self.origin, **named))

    def say(self, frame: Frame, text: str, values: Values) -> None:
        medic = frame.medic
        audience = "referee" if frame.secret or (medic and medic.sheet.npc) else "party"
        self.record(Said, frame.rule, frame.here, text, medic and medic.name, values, audience=audience)

    def remember(self, rule: str, location: str | None, name: str, value: bool | int | str | None) -> None:
        if (value or None) != self.who.recall(location, name):
            self.record(Remembered, rule, location, name, value or None, tone="count")
            self.changed.add(PoolName(name, bool(location)))

    def roll(self, frame: Frame, dice: Dice, plus: int = 0, purpose: Purpose = Purpose()) -> Thrown:  # noqa: B008
        """Roll for a step, and record it. With no dice, judge their bonus alone."""
        name, called, check, with_faces, row, veiled = purpose
        if not dice.each:
            return self._without_dice(frame, dice.plus, plus, purpose)
        if not is_within_limits(dice):
            most = f"{limits.DICE} dice that can show {limits.NUMBER:,}"
            raise Refused(f"the {called} would be on {dice.label}, and a roll has {most} at the most")
        if name and self.book.language > 1:  # the table types what the dice show, so their own bonus counts after that
            dice, plus = dice_of(dice.sets, floored=False), plus + dice.plus
        typed, field = self._from_the_table(frame, dice, plus, purpose)
        grade = check and grader(frame, check, dice, plus, with_faces)
        how: dict[str, Any] = {"field": field, "grade": grade, "with_faces": with_faces}
        roll = self.scene.roll(self.who, dice, f"{frame.rule} {name}".strip(), frame.here, typed, **how)
        aim = (grade(dice.high) > grade(dice.low)) - (grade(dice.high) < grade(dice.low)) if grade else 0
        thrown = judged(frame, check, roll.value, plus, first_throws(dice, roll.faces or ()))
        thrown = thrown._replace(result=row(thrown.total)) if row else thrown
        target, medic = check.target if check else None, frame.medic and frame.medic.name
        # Players do not hear a roll without a name: it is part of a formula, and may give away a timer's length.
        is_secret = frame.secret or (veiled and not thrown.result)  # with no result, it is nothing but arithmetic
        told = {"audience": "referee" if is_secret else "party"} if name else {"tone": "detail"}
        facts = called, roll, plus, target, thrown.result or None, medic, aim, veiled
        self.record(CheckMade, frame.rule, frame.here, *facts, **told)
        return thrown

    def _from_the_table(self, frame: Frame, dice: Dice, plus: int, purpose: Purpose) -> tuple[Fall | None, str]:
        """Return what the table threw for a roll, if anything, and the command's field that it came from."""
        fall, field = None, "throw"
        if throws := self.typed.get(purpose.name):
            fall, field = throws.pop(0), f"{in_formulas(purpose.name)}_roll"
        elif purpose.check and (self.scene.cup.may_ask or self.scene.cup.throws.left):
            numbers = (0, None) if purpose.veiled else (plus, purpose.check.target)
            check = Check((frame.medic or self.who).name, purpose.called, dice.label, *numbers)
            fall = self.scene.thrown(check, dice, self.who, secret=frame.secret)
        if fall is not None:
            self._require_possible(dice, purpose, fall, field)
        return fall, field

    def _require_possible(self, dice: Dice, purpose: Purpose, total: Fall, field: str) -> None:
        if isinstance(total, int) and len(dice.each) > 1 and self.book.language > 1 and purpose.with_faces:
            example = ("+" if field == "throw" else ",").join(
                str(min(2 + n % 3, max(1, die.sides - 1))) for n, die in enumerate(dice.each)
            )
            why = f"needs the face of each die of {dice.label}, as in {example}, and not a total"
            raise Refused(f"the {purpose.called} {why}", field=field)
        is_a_total = isinstance(total, int) and (len(dice.each) > 1 or dice.is_plain) and self.book.language > 1
        if is_a_total and total in range(dice.low, dice.high) and total not in dice.totals:
            raise Refused(f"the {purpose.called} is on {dice.label}, which cannot come to {total}", field=field)

    def _without_dice(self, frame: Frame, value: int, plus: int, purpose: Purpose) -> Thrown:
        thrown = judged(frame, purpose.check, value, plus, ())
        thrown = thrown._replace(result=purpose.row(thrown.total)) if purpose.row else thrown
        if thrown.result and self.book.language > 1:
            result = thrown.result if purpose.row else names.plain(thrown.result)
            whose = "{medic}" if frame.medic else "{who}"
            self.say(frame, f"{whose}'s {purpose.called} ({thrown.total}): {{result}}", {"result": result})
        return thrown
