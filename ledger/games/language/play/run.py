"""A run: all that one action or one timer does to one character, with the states that follow from it."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from msgspec import structs

from ledger.engine import scene as scenes
from ledger.engine.dice import Grade
from ledger.errors import Refused
from ledger.games.common.death import LIFE, greatest_first
from ledger.games.common.rest import break_rest
from ledger.games.language.file.faults import in_formulas
from ledger.games.language.play.book import ABSENT, LADDER, Book, State
from ledger.games.language.play.events import CheckMade, Said, StateChanged
from ledger.games.language.play.frame import NO_DICE, Evaluate, Frame, Thrown
from ledger.games.language.play.house_rules import HouseRules
from ledger.games.language.play.state import Character, Held, Sheet, Wound, key_of
from ledger.model import limits, names
from ledger.model.dice import Dice
from ledger.model.gametime import LONGEST_SPAN, Seconds

Scene: TypeAlias = scenes.Scene[Character, HouseRules]
_MOST_ROUNDS = 50
_MOST_GRADERS = 200
_MOST_DEPTH = 8  # of states whose steps enter or leave other states


class Judging(NamedTuple):
    """How a roll is judged: by its `levels`, the best first. If it `counts`, later steps read its number too."""

    levels: list[tuple[str, Evaluate]]
    target: int | None
    counts: bool
    known: "dict[object, tuple[Sheet, HouseRules, Grade]]"  # its step's cache of grades


class Run:
    """Call `finish` at the end. A death waits until then, so that the blow that kills has all its effects.

    `origin` is the entry that is to blame for what happens, and `typed` holds the rolls thrown at the table.
    """

    def __init__(self, scene: Scene, book: Book, who: Character, origin: int | None = None) -> None:
        self.scene, self.book, self.who = scene, book, who
        self.origin = origin or scene.entry
        self.typed: dict[str, int] = {}
        self.tending: Wound | None = None  # the only wound that its healing may mend
        self.unsettled = True
        self.harmed = False
        self._death: tuple[str, str, str | None] | None = None
        self._settling = False
        self._steps = self._depth = 0

    def frame(self, rule: str, here: str | None = None) -> Frame:
        frame = Frame(self.who, self.scene.rules, self.scene.now, here)
        frame.run, frame.rule = self, rule
        return frame

    def spend(self) -> None:
        self._steps += 1
        if self._steps > limits.STEPS_AT_ONCE:
            raise Refused(f"the game's rules take more than {limits.STEPS_AT_ONCE:,} steps at once for {self.who.name}")

    def finish(self, *, breaks_rest: bool = False) -> None:
        """Bring the states up to date, and then record any death or change of consciousness."""
        scene, who = self.scene, self.who
        if breaks_rest and self.harmed and who.rest.at(scene.now):
            break_rest(scene, who, damage_from=self.origin)
        self.settle()
        if self._death:
            cause, rule, location = self._death
            shares: dict[int, float] = {}
            for wound in who.wounds:
                shares[wound.origin] = shares.get(wound.origin, 0) + wound.left
            LIFE.fire(scene, who, None, "die", cause, rule, [self.origin, *greatest_first(shares)], location)
            return
        out = next((held for held in who.states.values() if held.unconscious), None)
        if out and who.life == "conscious":
            state = self.book.states[out.name]
            reason = names.plain(out.name) if state.hidden else ""  # any other has just been announced
            LIFE.fire(scene, who, None, "faint", state.written.rule, reason, out.origin)
        elif not out and who.life == "unconscious":
            LIFE.fire(scene, who, None, "wake")

    def die(self, cause: str, rule: str, location: str | None) -> bool:
        self._death = self._death or (cause, rule, None if location == "body" else location)
        return True

    def say(self, frame: Frame, text: str) -> None:
        medic = frame.medic
        told: dict[str, Any] = {"audience": "referee" if medic and medic.sheet.npc else "party"}
        self.record(Said, frame.rule, frame.here, text, medic and medic.name, **told)

    def record(self, kind: Any, rule: str, location: str | None, *fields: Any, **named: Any) -> None:
        scene = self.scene
        scene.record(kind(scene.now, rule, self.who.name, *fields, location=location, origin=self.origin, **named))

    # Dice

    def roll(
        self,
        frame: Frame,
        name: str,
        dice: Dice,
        plus: int = 0,
        check: Judging | None = None,
        called: str = "roll",
        with_faces: bool = False,
        table: Mapping[int, str] | None = None,
    ) -> Thrown:
        """Roll for a step, and record it. A roll with a `name` can be typed."""
        if dice is NO_DICE:
            return _judged(frame, check, 0, plus, ())

        about = self.who, dice, f"{frame.rule} {name}".strip(), frame.here, self.typed.pop(name, None)
        field = f"{in_formulas(name)}_roll"
        grade = check and _grader(frame, check, dice, plus, with_faces)
        roll = self.scene.roll(*about, field=field, grade=grade, with_faces=with_faces)
        aim = (grade(dice.high) > grade(dice.low)) - (grade(dice.high) < grade(dice.low)) if grade else 0
        thrown = _judged(frame, check, roll.value, plus, roll.faces or ())
        result = table[min(max(thrown.total, min(table)), max(table))] if table else thrown.result or None
        target, medic = check.target if check else None, frame.medic and frame.medic.name
        # Dice within a formula are arithmetic, and may set a timer that the players should not know.
        told = {"audience": "party"} if name else {"tone": "detail"}
        self.record(CheckMade, frame.rule, frame.here, called, roll, plus, target, result, medic, aim, **told)
        return thrown

    # States

    def enter(self, name: str, location: str | None, lasts: Seconds | None = None, trigger: str = "enter") -> None:
        """Enter a state. If it is held already no timer restarts, and of two ends the later holds."""
        state, held = self.book.states[name], self.who.states.get(key_of(location, name))
        until = None if lasts is None else self.scene.now + min(lasts, LONGEST_SPAN)
        if lasts is not None and lasts < 1:
            return
        if held is None:
            self._move(None, state, location, trigger, until=until)
        elif held.until is not None and (until is None or until > held.until):
            self.restate(structs.replace(held, until=until), "enter")

    def leave(self, name: str, location: str | None, trigger: str, rule: str | None = None) -> None:
        if key_of(location, name) in self.who.states:
            self._move(self.book.states[name], None, location, trigger, rule)

    def restate(self, held: Held, trigger: str) -> None:
        """Record a change to the end or the timers of a state that is held."""
        state = self.book.states[held.name]
        told = _told(state) if trigger == "enter" else {"tone": "count"}
        self.record(StateChanged, state.written.rule, held.location, trigger, held.name, held, **told)

    def held(self, state: State, location: str | None, since: Seconds, until: Seconds | None) -> Held:
        """Make the record of a state that is held, with the length of each of its timers."""
        frame, it = self.frame(state.written.rule, location), state.written
        lengths = tuple([min(max(1, timer.length(frame)), LONGEST_SPAN) for timer in state.timers])
        return Held(state.name, location, since, self.origin, until, lengths, it.unconscious, it.incapacitated)

    def _move(
        self,
        was: State | None,
        now: State | None,
        location: str | None,
        trigger: str,
        rule: str | None = None,
        *,
        until: Seconds | None = None,
    ) -> None:
        self.spend()
        if self._depth > _MOST_DEPTH:
            raise self._chasing()
        shown = now or was
        assert shown
        unhurt = self.book.levels[0] if self.book.levels else None
        held = self.held(now, location, self.scene.now, until) if now and now is not unhurt else None
        name = was.name if was and was is not unhurt else None
        self.record(StateChanged, rule or shown.written.rule, location, trigger, name, held, **_told(shown))
        self.unsettled = True
        self._depth += 1
        if was and trigger != "heal":
            was.on_leave(self.frame(was.written.rule, location))
        if now and not self._death:
            now.on_enter(self.frame(now.written.rule, location))
        self._depth -= 1

    def settle(self) -> None:
        """Enter and leave states by their formulas until none has to change. Raises `Refused` if that never ends."""
        if self._settling or not self.unsettled:
            return
        self._settling = True
        for _ in range(_MOST_ROUNDS):
            self.unsettled = False
            self._one_round()
            if not self.unsettled:
                self._settling = False
                return
        raise self._chasing()

    def _one_round(self) -> None:
        book, who = self.book, self.who
        frame = self.frame("")
        for location in who.sheet.body if book.levels else ():
            frame.here, was = location, book.level_of(who, location)
            if now := book.machines[LADDER].answer(was, "settle", book.levels_that_hold(frame)):
                self._move(book.states[was], book.states[now], location, "settle")
        for state in book.automatic:
            for here in who.sheet.body if state.local else (None,):
                frame.here = here
                holding = key_of(frame.here, state.name) in who.states
                formula = state.ends if holding else state.begins
                if formula and formula(frame) and not self._death:
                    self._by_itself(state, frame.here, "end" if holding else "begin")

    def _by_itself(self, state: State, location: str | None, trigger: str) -> None:
        source = state.name if trigger == "end" else ABSENT
        if self.book.machines[state.name].answer(source, trigger, True) == ABSENT:
            self._move(state, None, location, trigger)
        else:
            self._move(None, state, location, trigger)

    def _chasing(self) -> Refused:
        recent = (it for it in self.scene.events[-_MOST_ROUNDS:] if isinstance(it, StateChanged))
        involved = list(dict.fromkeys(it.now.name if it.now else it.was or "" for it in recent))
        return Refused(f"{self.who.name}'s states never settle: in the game's file, see {names.listing(involved)}")


def _told(state: State) -> dict[str, Any]:
    return {"tone": "count"} if state.hidden else {"audience": "anyone"}


def _grader(frame: Frame, check: Judging, dice: Dice, plus: int, with_faces: bool) -> Grade:
    """Return the function that grades each total. It is cached, since forecasts grade every total of every roll."""
    sheet, rules, key = frame.who.sheet, frame.rules, (dice.label, plus, check.target, frame.who.name)
    if (found := check.known.get(key)) and found[0] is sheet and found[1] is rules:
        return found[2]
    who = frame.who.copy()  # a check's levels read only the sheet and the settings

    @cache
    def grade(natural: int) -> tuple[int, ...]:
        level = _judged(Frame(who, rules, 0), check, natural, plus, dice.faces_of(natural) if with_faces else ()).level
        return (level, natural) if check.counts else (level,)

    if len(check.known) > _MOST_GRADERS:
        check.known.clear()
    check.known[key] = sheet, rules, grade
    return grade


def _judged(frame: Frame, check: Judging | None, natural: int, plus: int, faces: tuple[int, ...]) -> Thrown:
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
