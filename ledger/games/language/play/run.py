"""A run: all that one action or one timer does to one character, with the states that follow from it."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from ledger.engine.machine import RESTED
from ledger.errors import Refused
from ledger.games.common.death import LIFE, greatest_first
from ledger.games.common.rest import break_rest
from ledger.games.language.play.book import ABSENT, Book, State
from ledger.games.language.play.checks import Judging, grader, judged
from ledger.games.language.play.events import CheckMade, Said, Scene, StateChanged, Trigger
from ledger.games.language.play.frame import NO_DICE, Frame, Thrown
from ledger.games.language.play.state import Character, Held, Injury
from ledger.games.language.schema import in_formulas
from ledger.model import limits, names
from ledger.model.bodies import WHOLE_BODY
from ledger.model.dice import Dice
from ledger.model.gametime import LONGEST_SPAN, Seconds

_MOST_ROUNDS = 50  # of `settle`
_MOST_DEPTH = 8  # of states whose `on_enter` or `on_leave` enters or leaves another state


class Run:
    """One action or timer at work. Call `finish` last: a death waits until then, so that a killing blow is complete.

    `cause` is the trigger for each location's ladder, such as `hit`. `origin` is the entry to blame for what happens.
    """

    def __init__(self, scene: Scene, book: Book["Run"], who: Character, cause: str, origin: int | None = None) -> None:
        self.scene, self.book, self.who, self.cause = scene, book, who, cause
        self.origin = origin or scene.entry
        self.typed: dict[str, int] = {}  # the rolls thrown at the table that have not been used yet
        self.tending: Injury | None = None  # the only wound that its healing may mend
        self.unsettled = True  # whether a state may be out of step with its formulas
        self.harmed = False  # whether a wound was dealt or a pool lowered, which can break a rest
        self._death: tuple[str, str, str | None] | None = None  # its cause, rule and location
        self._settling = False
        self._steps = self._depth = 0

    def frame(self, rule: str, here: str | None = None) -> Frame:
        frame = Frame(self.who, self.scene.rules, self.scene.now, here)
        frame.throw, frame.rule = self.roll, rule
        return frame

    def count_step(self) -> None:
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
            reason = names.plain(out.name) if state.written.hidden else ""  # a shown state has announced itself
            LIFE.fire(scene, who, None, "faint", state.written.rule, reason, out.origin)
        elif not out and who.life == "unconscious":
            LIFE.fire(scene, who, None, "wake")

    def die(self, cause: str, rule: str, location: str | None) -> bool:
        """Note a death for `finish` to record. Return true, which stops the steps."""
        self._death = self._death or (cause, rule, None if location == WHOLE_BODY else location)
        return True

    def say(self, frame: Frame, text: str) -> None:
        medic = frame.medic
        audience = "referee" if medic and medic.sheet.npc else "party"
        self.record(Said, frame.rule, frame.here, text, medic and medic.name, audience=audience)

    def record(self, kind: Any, rule: str, location: str | None, *fields: Any, **named: Any) -> None:
        scene = self.scene
        scene.record(kind(scene.now, rule, self.who.name, *fields, location=location, origin=self.origin, **named))

    # Dice

    def roll(
        self,
        frame: Frame,
        dice: Dice,
        name: str = "",
        plus: int = 0,
        check: Judging | None = None,
        called: str = "roll",
        with_faces: bool = False,
        table: Mapping[int, str] | None = None,
    ) -> Thrown:
        """Roll for a step, and record it. A roll with a `name` can be typed."""
        if dice is NO_DICE:
            return judged(frame, check, 0, plus, ())
        scene, purpose, field = self.scene, f"{frame.rule} {name}".strip(), f"{in_formulas(name)}_roll"
        typed, grade = self.typed.pop(name, None), check and grader(frame, check, dice, plus, with_faces)
        roll = scene.roll(self.who, dice, purpose, frame.here, typed, field=field, grade=grade, with_faces=with_faces)
        aim = (grade(dice.high) > grade(dice.low)) - (grade(dice.high) < grade(dice.low)) if grade else 0
        thrown = judged(frame, check, roll.value, plus, roll.faces or ())
        result = table[min(max(thrown.total, min(table)), max(table))] if table else thrown.result or None
        target, medic = check.target if check else None, frame.medic and frame.medic.name
        # Players do not hear a roll without a name: it is part of a formula, and may give away a timer's length.
        told = {"audience": "party"} if name else {"tone": "detail"}
        self.record(CheckMade, frame.rule, frame.here, called, roll, plus, target, result, medic, aim, **told)
        return thrown

    # States

    def fire(
        self,
        name: str,
        location: str | None,
        trigger: Trigger,
        fact: bool | None = None,
        *,
        rule: str | None = None,
        lasts: Seconds | None = None,
    ) -> bool:
        """Give a state's machine a trigger, and make the move that it decides on. Return whether it had one.

        `fact` is the value of the formula that guards the move. Entering a state that is held already restarts no
        timer, but can put off the state's end.
        """
        held = self.who.held(location, name)
        if (dest := self.book.machines[name].answer(name if held else ABSENT, trigger, fact)) is None:
            return False
        until = None if lasts is None else self.scene.now + min(lasts, LONGEST_SPAN)
        if dest == ABSENT:
            self._move(self.book.states[name], None, location, trigger, rule)
        elif held is None:
            self._move(None, self.book.states[name], location, trigger, until=until)
        elif held.until is not None and (until is None or until > held.until):
            self.restate(structs.replace(held, until=until), trigger)
        return True

    def restate(self, held: Held, trigger: Trigger) -> None:
        """Record a change to the end or the timers of a state that is held."""
        state = self.book.states[held.name]
        told = _told(state) if trigger == Trigger.ENTER else {"tone": "count"}
        self.record(StateChanged, state.written.rule, held.location, trigger, held.name, held, **told)

    def new_held(self, state: State, location: str | None, since: Seconds, until: Seconds | None) -> Held:
        """Make the record of a state that is held, with the length of each of its timers."""
        frame, it = self.frame(state.written.rule, location), state.written
        lengths = tuple([min(max(1, timer.length(frame)), LONGEST_SPAN) for timer in state.timers])
        return Held(state.name, location, since, self.origin, until, lengths, it.unconscious, it.incapacitated)

    def _move(
        self,
        was: State["Run"] | None,
        now: State["Run"] | None,
        location: str | None,
        trigger: Trigger,
        rule: str | None = None,
        until: Seconds | None = None,
    ) -> None:
        """Record that the state `was` ends, or `now` begins, or both, and run their `on_leave` and `on_enter`."""
        self.count_step()
        if self._depth > _MOST_DEPTH:
            raise self._never_settles()
        shown = now or was
        assert shown
        unhurt = self.book.levels[0] if self.book.levels else None  # which is never stored
        held = self.new_held(now, location, self.scene.now, until) if now and now is not unhurt else None
        name = was.name if was and was is not unhurt else None
        self.record(StateChanged, rule or shown.written.rule, location, trigger, name, held, **_told(shown))
        self.unsettled = True
        self._depth += 1
        if was and trigger != Trigger.HEAL:
            was.on_leave(self, self.frame(was.written.rule, location))
        if now and not self._death:
            now.on_enter(self, self.frame(now.written.rule, location))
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
        raise self._never_settles()

    def _one_round(self) -> None:
        book, who = self.book, self.who
        frame = self.frame("")
        for location in who.sheet.body if book.levels else ():
            frame.here, was = location, book.level_of(who, location)
            ladder, holding = book.machines[was], book.levels_that_hold(frame)
            # A `rested(...)` can turn true in the very second in which a timer fires.
            if now := ladder.answer(was, self.cause, holding) or (
                book.rest_marks and ladder.answer(was, RESTED, holding)
            ):
                self._move(book.states[was], book.states[now], location, Trigger.SETTLE)
        for state in book.automatic:
            for here in who.sheet.body if state.local else (None,):
                frame.here, held = here, who.held(here, state.name)
                if (formula := state.ends if held else state.begins) and not self._death:
                    self.fire(state.name, here, Trigger.END if held else Trigger.BEGIN, formula(frame))

    def _never_settles(self) -> Refused:
        recent = (it for it in self.scene.events[-_MOST_ROUNDS:] if isinstance(it, StateChanged))
        involved = list(dict.fromkeys(it.now.name if it.now else it.was or "" for it in recent))
        return Refused(f"{self.who.name}'s states never settle: in the game's file, see {names.listing(involved)}")


def _told(state: State) -> dict[str, Any]:
    return {"tone": "count"} if state.written.hidden else {"audience": "anyone"}
