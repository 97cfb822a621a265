"""A run: all that one action or one timer does to one character, with the states that follow from it."""

from typing import Any

from msgspec import structs

from ledger.engine.machine import REFITTED, RESTED
from ledger.errors import Refused
from ledger.games.common.death import LIFE, greatest_first
from ledger.games.common.rest import break_rest
from ledger.games.language.impacts import REST, Thing, Things
from ledger.games.language.play import health
from ledger.games.language.play.book import ABSENT, Book, State, StateTimer
from ledger.games.language.play.events import MaxChanged, Scene, StateChanged, Trigger
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.recorder import Recorder
from ledger.games.language.play.state import Character, Held, Values
from ledger.model import limits, names
from ledger.model.bodies import WHOLE_BODY
from ledger.model.gametime import LONGEST_SPAN, Seconds

_MOST_PASSES = 50  # of `settle`
_MOST_DEPTH = 8  # of states whose `on_enter` or `on_leave` enters or leaves another state


class Run(Recorder):
    """Moves a character's states. Call `finish` last: a death waits until then, so that a killing blow is complete.

    `cause` is the trigger for each location's ladder, such as `hit`.
    """

    def __init__(self, scene: Scene, book: Book["Run"], who: Character, cause: str, origin: int | None = None) -> None:
        super().__init__(scene, book, who, origin)
        self.cause = cause
        if cause == REFITTED:  # the sheet or the rules are new, so any formula may come out otherwise
            self.changed.update(book.watched)
        self.making_whole = False  # whether it is a `heal all` or a `miracle`
        self._death: tuple[str, str, str | None] | None = None  # its cause, rule and location
        # The states that steps have entered, by key. Their `until` is not tested before all the steps are done.
        self._just_entered: dict[str, str] = {}
        self._changed_before: set[Thing] = set()  # what the present pass of `settle` began with
        self._settling = False
        self._steps = self._depth = 0

    def count_step(self) -> None:
        self._steps += 1
        if self._steps > limits.STEPS_AT_ONCE:
            raise Refused(f"the game's rules take more than {limits.STEPS_AT_ONCE:,} steps at once for {self.who.name}")

    def finish(self, *, breaks_rest: bool = False) -> None:
        """Bring the states up to date, and then record any death or change of consciousness."""
        scene, who = self.scene, self.who
        if breaks_rest and self.harmed and who.rest.at(scene.now) and self.book.definition.blows_break_rest:
            break_rest(scene, who, damage_from=self.origin)
            self.changed.add(REST)
        self.settle()
        while self._just_entered:
            self.count_step()
            self.changed.update(self._just_entered.values())
            self._just_entered = {}
            self.settle()
        if who.rest.at(scene.now) and not self.book.can_rest(who):
            break_rest(scene, who, damage_from=self.origin)
            self.changed.add(REST)
            self.settle()
        for fatal in self.book.fatal:
            if (who.sheet.mook or not fatal.only_mooks) and fatal.die_if(self.frame(fatal.rule)):
                self.die(fatal.cause, fatal.rule, None)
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
            reason = "" if state.is_an_ailment else names.plain(out.name)  # any other has been told, or is a secret
            LIFE.fire(scene, who, None, "faint", state.written.rule, reason, out.origin)
        elif not out and who.life == "unconscious":
            LIFE.fire(scene, who, None, "wake")

    def die(self, cause: str, rule: str, location: str | None) -> bool:
        """Note a death for `finish` to record. Return true, which stops the steps."""
        self._death = self._death or (cause, rule, None if location == WHOLE_BODY else location)
        return True

    def begin_nothing(self) -> None:
        """Keep states from beginning or ending by their formulas, for a death that the caller will record."""
        self._death = "", "", None

    def enter(self, name: str, location: str | None, lasts: Seconds | None, values: Values) -> None:
        """Enter a state by a step. If it is held already, no timer restarts, but it takes values and a later end."""
        state = self.book.states[name]
        held = None if state.written.several else self.who.held(location, name)
        if not self._allows(name, held, Trigger.ENTER):
            return
        until = None if lasts is None else self.scene.now + min(lasts, LONGEST_SPAN)
        entered = held or self._new_held(state, location, until, _filled({}, values))
        if self.book.language > 1 and state.ends:
            self._just_entered[entered.key] = name
        if held is None:
            self._move(None, entered, Trigger.ENTER)
            return
        if held.given:  # from now on it does not depend on an effect
            self.restate(held := structs.replace(held, until=until, given=False, secret=state.secret), Trigger.ENTER)
        elif held.until is not None and (until is None or until > held.until):
            self.restate(held := structs.replace(held, until=until), Trigger.ENTER)
        self.revalue(held, values)

    def give(self, name: str, *, secret: bool) -> None:
        """Enter a state for as long as an effect gives it."""
        held = self._new_held(self.book.states[name], None)
        self._move(None, structs.replace(held, given=True, secret=secret), Trigger.GIVE)

    def set_due(self, held: Held, *, due: bool) -> None:
        if held.due != due:
            self.restate(structs.replace(held, due=due), Trigger.RESTATE)

    def leave(self, held: Held, trigger: Trigger, rule: str | None = None) -> bool:
        """End a state if it is still held, and if its machine has that way out. Return whether it ended."""
        if ends := held.key in self.who.states and self._allows(held.name, held, trigger, True):
            self._move(self.who.states[held.key], None, trigger, rule)
        return ends

    def revalue(self, held: Held, values: Values) -> None:
        if held.key in self.who.states and (filled := _filled(held.values, values)) != held.values:
            self.restate(self._retimed(structs.replace(held, values=filled)), Trigger.REVALUE)
            self.changed.add(held.name)

    def restate(self, held: Held, trigger: Trigger) -> None:
        """Record a change to the end, the values or the timers of a state that is held."""
        state = self.book.states[held.name]
        told = _told(state, held) if trigger in (Trigger.ENTER, Trigger.REVALUE) else {"tone": "count"}
        if trigger == Trigger.REVALUE and state.ends and state.ends(self._frame_with(held)):
            told = {"tone": "count"}  # its end is about to be told
        self.record(StateChanged, state.written.rule, held.location, trigger, held.name, held, held.nth, **told)

    def frame_of(self, held: Held, rule: str | None = None) -> Frame:
        """Make the frame for the steps of a state that is held: those of a timer, of `on_enter` or of `on_leave`."""
        state = self.book.states[held.name]
        frame = self.frame(rule or state.written.rule).at(held)
        frame.secret = state.secret or held.secret
        return frame

    def timer_length(self, timer: StateTimer, held: Held) -> Seconds:
        """Return the seconds of one of a state's timers, or 0 if it is never to fire, since its value is blank."""
        seconds = timer.length(self._frame_with(held) if timer.follows_values else self.frame_of(held))
        return min(max(0 if timer.follows_values else 1, seconds), LONGEST_SPAN)

    def _frame_with(self, held: Held) -> Frame:
        """Make a frame in which a state has the values of this record, which the character does not have yet."""
        frame = self.frame_of(held)
        frame.who = structs.replace(self.who, states=self.who.states | {held.key: held})
        return frame

    def _retimed(self, held: Held) -> Held:
        """Return a state with the timers that its new values call for."""
        pairs, age = zip(self.book.states[held.name].timers, held.timers, strict=True), self.scene.now - held.since
        lengths = [it.changed(old, self.timer_length(it, held), age) if it.follows_values else old for it, old in pairs]
        return structs.replace(held, timers=tuple(lengths))

    def _allows(self, name: str, held: Held | None, trigger: Trigger, fact: bool | None = None) -> bool:
        return self.book.machines[name].answer(name if held else ABSENT, trigger, fact) is not None

    def _new_held(
        self, state: State, here: str | None, until: Seconds | None = None, values: Values | None = None
    ) -> Held:
        it, nth = state.written, 0
        if it.several:
            if len(others := self.who.instances(here, state.name)) >= limits.INSTANCES:
                raise Refused(
                    f"{self.who.name} can have {names.plain(state.name)} {limits.INSTANCES} times at the most"
                )
            nth = max((each.nth for each in others), default=0) + 1
        flags = it.unconscious, it.incapacitated
        held = Held(state.name, here, self.scene.now, self.origin, until, (), *flags, values or {}, nth, state.secret)
        if it.due and not self.who.in_order:  # with no turn to wait for, the action is due at once
            held = structs.replace(held, due=True)
        return (
            structs.replace(held, timers=tuple([self.timer_length(it, held) for it in state.timers]))
            if state.timers
            else held
        )

    def _move(self, was: Held | None, now: Held | None, trigger: Trigger, rule: str | None = None) -> None:
        """Record that the state `was` ends, or `now` begins, or both, and run their `on_leave` and `on_enter`."""
        self.count_step()
        if self._depth > _MOST_DEPTH:
            raise self._never_settles()
        shown, states = now or was, self.book.states
        assert shown
        # The unhurt level is never stored, so a location that returns to it has only a level that it leaves.
        state = self.book.levels[0] if trigger == Trigger.SETTLE and not now else states[shown.name]
        left = (was.name, now, was.nth, was.values) if was else (None, now)
        has_been_told = trigger in (Trigger.GIVE, Trigger.WITHDRAW)  # as the beginning or the end of an effect
        told = {"tone": "count"} if has_been_told else _told(state, shown)
        self.record(StateChanged, rule or state.written.rule, shown.location, trigger, *left, **told)
        self.changed.update([it.name for it in self.book.levels] if state.is_level else [state.name])
        self._depth += 1
        if was and trigger != Trigger.HEAL and not (self.making_whole and self.book.language > 1):
            states[was.name].on_leave(self, self.frame_of(was))
        if now and not self._death:
            state.on_enter(self, self.frame_of(now))
        self._depth -= 1

    def settle(self) -> None:
        """Follow every formula that acts by itself until nothing changes. Raises `Refused` if that never ends."""
        if self._settling or not self.changed:
            return
        self._settling = True
        for _ in range(_MOST_PASSES):
            self._changed_before, self.changed = self.changed, set()
            self._settle_numbers()
            self._settle_states()
            if not self.changed:
                self._settling = False
                return
        raise self._never_settles()

    def _is_stale(self, watched: Things) -> bool:
        """Return whether a formula that reads these things has to be worked out again."""
        return not (watched.isdisjoint(self._changed_before) and watched.isdisjoint(self.changed))

    def _settle_numbers(self) -> None:
        book, who = self.book, self.who
        for (name, local), pool in book.moving:
            for here in (who.sheet.body if local else (None,)) if self._is_stale(pool.watched) else ():
                health.resize(self, here, name, pool.capacity(self.frame("", here)))
                if self.making_whole:  # before any state can see it short of its new maximum
                    health.restore(self, here, name)
        for location, name in who.remembered if who.memory else ():
            memory = book.memory_at(location, name)
            if memory and memory.until and memory.until(self.frame("", location)):
                self.remember("G1", location, name, None)

    def _settle_states(self) -> None:
        book, who = self.book, self.who
        frame = self.frame("")
        for location in who.sheet.body if book.levels and self._is_stale(book.levels_watch) else ():
            frame.here, was = location, book.level_of(who, location)
            ladder, holding = book.machines[was], book.levels_that_hold(frame)
            # A `rested(...)` can turn true in the very second in which a timer fires.
            if now := ladder.answer(was, self.cause, holding) or (
                book.rest_marks and ladder.answer(was, RESTED, holding)
            ):
                held = None if now == book.unhurt else self._new_held(book.states[now], location)
                self._move(who.held(location, was), held, Trigger.SETTLE)
        for state in (it for it in book.automatic if self._is_stale(it.watched)):
            for here in who.sheet.body if state.local else (None,):
                frame.here = here
                if state.written.several:
                    for held in who.instances(here, state.name):
                        self._end_if_over(state, held, self.frame("").at(held))
                elif held := who.held(here, state.name):
                    self._end_if_over(state, held, frame)
                elif (
                    state.begins
                    and not self._death
                    and self._allows(state.name, None, Trigger.BEGIN, state.begins(frame))
                ):
                    self._move(None, self._new_held(state, here), Trigger.BEGIN)

    def _end_if_over(self, state: State, held: Held, frame: Frame) -> None:
        if state.ends and not self._death and held.key not in self._just_entered and state.ends(frame):
            self.leave(held, Trigger.END)

    def _never_settles(self) -> Refused:
        recent = self.scene.events[-_MOST_PASSES:]
        involved = [it.now.name if it.now else it.was or "" for it in recent if isinstance(it, StateChanged)]
        involved += [f"the max of {it.pool}" for it in recent if isinstance(it, MaxChanged)]
        listed = names.listing(list(dict.fromkeys(involved)))
        return Refused(f"{self.who.name}'s states never settle: in the game's file, see {listed}")


def _filled(old: Values, new: Values) -> Values:
    return {name: value for name, value in (old | new).items() if value}


def _told(state: State, held: Held) -> dict[str, Any]:
    """Say how a change of state is told. Of an NPC, players hear neither what a state carries nor how long it lasts."""
    if state.written.hidden:
        return {"audience": "referee"} if state.secret else {"tone": "count"}
    if state.written.quiet:
        return {"tone": "count"}
    if held.secret:
        return {"audience": "referee"}
    return {"audience": "party" if state.written.carried or held.until else "anyone"}
