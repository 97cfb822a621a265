"""The replay of a story with one correction applied. It is pure, and yields its steps lazily."""

from collections import deque
from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import chain, pairwise

from msgspec import structs

from ledger.engine.decide import decide, decide_again
from ledger.engine.dice import Cup, KeptRoll
from ledger.engine.entries import Stamp, Step
from ledger.engine.resolve import with_names
from ledger.engine.world import World
from ledger.engine.wrapping import as_stored
from ledger.errors import Invalid, MissingPlugin, NotFound, Option, Refused
from ledger.model import commands, events
from ledger.model.commands import spans
from ledger.model.commands.corrections import Amend, Correction, Insert
from ledger.model.commands.fields import patient_of
from ledger.model.commands.spelling import spell
from ledger.model.gametime import Seconds, parse_moment


def revise(
    world: World,
    steps: Iterable[Step],
    correction: Correction,
    number: int,
    stamp: Stamp,
    cup: Cup | None,
    *,
    in_parts: bool = False,
) -> Iterator[Step]:
    """Yield the steps that follow `world`, with the correction applied as entry `number`.

    A step that the correction does not change is yielded as the same object. `cup` rolls for the new command.
    With `in_parts`, an amended span comes in ever longer parts, for a reader who may need only its beginning.
    """
    return _Revision(world.copy(), steps, number).make(correction, stamp, cup, in_parts=in_parts)


def moment_of(insert: Insert) -> Seconds | None:
    if (insert.entry is None) == (insert.time is None):
        raise Invalid("say where to insert: after an ENTRY, or at a ", Option("time"), ", but not both")
    if insert.alongside and not (insert.time and isinstance(insert.new, commands.Span | commands.Turn)):
        raise Invalid(Option("alongside"), " needs a ", Option("time"), ", and a command that passes time")
    return None if insert.time is None else parse_moment(insert.time)


def not_yet(world: World, moment: Seconds) -> Refused:
    written = world.rules.calendar.format
    return Refused(f"{written(moment)} has not come yet: the clock is at {written(world.clock)}")


class _Revision:
    def __init__(self, world: World, steps: Iterable[Step], number: int) -> None:
        self._world = world
        self._number = number
        self._source = iter(steps)
        self._ahead: deque[Step] = deque()
        self._cups: dict[int, Cup] = {}
        self._attended: dict[int, bool] = {}  # for each span that is cut, whether a medic was able at its start
        self._replaced: int | None = None  # the entry that is amended or retracted
        # Each new name -> the earlier name, in the uncorrected story. The correction may remove that renaming.
        self._was_called: dict[str, str] = {}

    def make(self, correction: Correction, stamp: Stamp, cup: Cup | None, *, in_parts: bool) -> Iterator[Step]:
        if isinstance(correction, Insert) and correction.alongside:
            yield from self._sharing_time(moment_of(correction) or 0, correction.new)
        elif isinstance(correction, Insert):
            moment = moment_of(correction)
            if moment is None:
                yield from self._past_entry(correction.entry or 0)
            else:
                yield from self._up_to_moment(moment)
            yield self._new(correction.new, self._number, cup or Cup())
        else:
            yield from self._up_to_entry(correction.entry)
            first = self._ahead.popleft()
            self._note_renamings(first)
            self._replaced = first.entry
            own = self._cup(first)
            span = spans.as_span(correction.new) if in_parts and isinstance(correction, Amend) else None
            if span and not first.cut:
                yield from self._in_parts(first, span)
            elif isinstance(correction, Amend):
                cup = cup or own
                # Care that is moved to another patient keeps its dice. A moved blow loses the old victim's saves.
                harms = any(self._world.game.gist(event).harms for event in first.events)
                cup.movable = patient_of(first.command) is not None and not harms
                first = structs.replace(first, note=stamp.note or first.note, author=stamp.author)
                yield self._amend(first, correction.new, cup)
            else:
                self._replace_parts(first.entry, {})
        while self._peek():
            yield self._again(self._ahead.popleft())

    def _peek(self) -> Step | None:
        if not self._ahead and (step := next(self._source, None)):
            self._ahead.append(step)
        return self._ahead[0] if self._ahead else None

    def _keep(self) -> Step:
        step = self._ahead.popleft()
        self._world.fold(step.events)
        return step

    def _up_to_entry(self, entry: int) -> Iterator[Step]:
        while (step := self._peek()) and step.entry != entry:
            yield self._keep()
        if step is None:
            raise NotFound(f"entry {entry} is not in the story")

    def _past_entry(self, entry: int) -> Iterator[Step]:
        cut = True
        while cut:
            yield from self._up_to_entry(entry)
            cut = self._ahead[0].cut
            yield self._keep()

    def _up_to_moment(self, moment: Seconds) -> Iterator[Step]:
        """Yield the steps up to and including a moment, splitting any span that runs across it."""
        while (step := self._peek()) and self._world.clock + step.seconds <= moment:
            yield self._keep()
        if not (before := moment - self._world.clock):
            return
        if step is None:
            raise not_yet(self._world, moment)
        if step.span is None:
            within = f"{self._world.rules.calendar.format(moment)} falls within the turns of entry {step.entry}"
            raise Refused(f"{within}: in a fight, say which ENTRY the command follows")
        yield self._again(self._first_of(before))

    def _first_of(self, seconds: Seconds) -> Step:
        """Split the next span after so many seconds, and return its first part, which is yet to be replayed."""
        step = self._ahead.popleft()
        self._require_plugins(step, ())
        self._cup(step)
        if left := step.seconds - seconds:
            self._ahead.appendleft(_part(step, step.command, step.offset + seconds, left, step.cut))
        return _part(step, step.command, step.offset, seconds, cut=step.cut or left > 0)

    def _in_parts(self, first: Step, span: commands.Span) -> Iterator[Step]:
        """Yield all but the last part of a span that replaces a step. Each is as long as those before it together."""
        self._ahead.appendleft(_part(first, span, 0, spans.length(span), cut=False))
        while (seconds := self._ahead[0].offset or self._world.rules.turn) < self._ahead[0].seconds:
            yield self._again(self._first_of(seconds))

    def _sharing_time(self, start: Seconds, command: commands.Command) -> Iterator[Step]:
        """Yield the steps up to the end of a span inserted alongside. Each span that it overlaps gains its options."""
        then = self._world.copy()
        if step := self._peek():
            then.fold(event for event in step.events if event.at <= start)
        then.clock = start
        span = spans.as_span(decide(then, self._in_todays_names(command), self._number).command)
        assert span
        end = start + spans.length(span)
        while (now := self._world.clock) < end:
            if (step := self._peek()) is None:
                raise not_yet(self._world, end)
            own = step.span
            if not (own and step.seconds) or spell(spans.together(own, span)) == spell(own):
                yield self._again(self._ahead.popleft())
            elif now < start:
                yield self._again(self._first_of(start - now))
            else:
                part = self._first_of(min(step.seconds, end - now))
                self._attended |= {part.entry: True} if span.attending else {}
                yield self._again(_part(part, spans.together(own, span), part.offset, part.seconds, part.cut))

    def _later_parts(self, step: Step) -> list[Step]:
        parts = [each for each in self._ahead if each.entry == step.entry]
        while (parts[-1] if parts else step).cut and (further := next(self._source, None)):
            self._ahead.append(further)
            parts += [further] if further.entry == step.entry else []
        return parts

    def _replace_parts(self, entry: int, parts: dict[Seconds, Step]) -> None:
        """Replace an entry's later parts with `parts`, matched by offset, and drop those that have no match."""
        kept = (step for step in self._ahead if step.entry != entry or step.offset in parts)
        self._ahead = deque(parts[step.offset] if step.entry == entry else step for step in kept)

    def _amend(self, first: Step, command: commands.Command, cup: Cup) -> Step:
        command = self._in_todays_names(command)
        # A span stays cut where it was, so that what was inserted into it keeps its moment.
        span = spans.as_span(decide(self._world, command, first.entry, deepcopy(cup)).command) if first.cut else None
        cuts = [part.offset for part in self._later_parts(first) if span and part.offset < spans.length(span)]
        if not (span and cuts):
            self._replace_parts(first.entry, {})
            return structs.replace(self._new(command, first.entry, cup), note=first.note, author=first.author)
        bounds = pairwise([0, *cuts, spans.length(span)])
        parts = {start: _part(first, span, start, end - start, cut=end in cuts) for start, end in bounds}
        self._replace_parts(first.entry, parts)
        return self._again(parts[0])

    def _cup(self, step: Step) -> Cup:
        """Return the cup of an entry's recorded rolls: those of this step, already dequeued, and of its later parts."""
        if step.entry not in self._cups:
            rolls = chain.from_iterable(map(rolls_of, [step, *self._later_parts(step)]))
            self._cups[step.entry] = Cup(KeptRoll(self._first_name(kept.who), kept.roll) for kept in rolls)
        return self._cups[step.entry]

    def _note_renamings(self, step: Step) -> None:
        for event in step.events:
            if isinstance(event, events.Renamed) and event.name not in self._was_called.values():
                self._was_called[event.name] = self._was_called.get(event.who, event.who)

    def _first_name(self, name: str) -> str:
        return self._world.first_name_of(self._was_called.get(name, name)) if self._renamings else name

    def _in_todays_names(self, command: commands.Command) -> commands.Command:
        """Return the command with the names that its characters have at this point of the corrected story."""
        if not self._renamings:
            return command
        world = self._world
        return with_names(world.game, command, lambda name: world.name_now(self._was_called.get(name, name)))

    @property
    def _renamings(self) -> bool:
        return bool(self._was_called or self._world.renamed)

    def _new(self, command: commands.Command, entry: int, cup: Cup) -> Step:
        command, happened, self._world = decide(self._world, self._in_todays_names(command), entry, cup)
        return Step(entry, as_stored(command), happened, spare_rolls=cup.unused(), revised_by=self._number)

    def _require_plugins(self, step: Step, happened: tuple[events.Event, ...]) -> None:
        """Raise `MissingPlugin` if replaying a step would lose events made by a plug-in that is not installed.

        Without the plug-in's timers, a span would come out differently for a reason unrelated to the correction.
        """
        for event in step.events:
            if (
                event.rule not in self._world.game.rulebook.rules
                and not self._world.game.definition  # such a game takes no plug-ins, and its rules may change
                and event not in happened
                and getattr(event, "origin", 0) != self._replaced
            ):
                raise MissingPlugin(
                    f"entry {step.entry} cannot be decided again without the plug-in that has rule {event.rule}"
                )

    def _again(self, step: Step) -> Step:
        restated = self._in_todays_names(step.command)
        cup, command, reason = self._cup(step), restated, None
        self._note_renamings(step)
        recorded = cup.unused()
        is_later_part = isinstance(command, commands.Span) and step.offset
        if is_later_part and not self._attended.get(step.entry, _had_a_medic(step)):  # none was able at the start
            command = structs.replace(command, medic=None, medics=())
        try:
            _, happened, self._world = decide_again(self._world, command, step.entry, cup, resumed=step.offset > 0)
        except Refused as refusal:
            is_in_rounds = isinstance(command, commands.Turn) and self._world.fight
            if (spans.as_span(command) and not is_in_rounds) or isinstance(refusal, MissingPlugin):
                raise
            happened, reason, cup = (), str(refusal), Cup(recorded)
        self._require_plugins(step, happened)
        if not step.cut:
            del self._cups[step.entry]
        new = structs.replace(
            step,
            command=as_stored(restated),
            events=happened,
            set_aside=reason,
            spare_rolls=() if step.cut else cup.unused(),
        )
        if step.cut and isinstance(restated, commands.Span) and restated.attending:
            self._attended.setdefault(step.entry, _had_a_medic(new) or (step.offset > 0 and _had_a_medic(step)))
        return structs.replace(new, revised_by=self._number) if new != step else step


def _had_a_medic(step: Step) -> bool:
    return any(isinstance(event, events.TimePassed) and event.medic for event in step.events)


def _part(whole: Step, command: commands.Command, offset: Seconds, seconds: Seconds, cut: bool) -> Step:
    """Return one part of a span, yet to be replayed. It keeps only the old event that says which medics attended."""
    ended = tuple(event for event in whole.events if isinstance(event, events.TimePassed))
    span = spans.lasting(command, seconds)
    return Step(
        whole.entry, span, ended, offset, cut, set_aside="not yet decided", note=whole.note, author=whole.author
    )


def rolls_of(step: Step) -> Iterator[KeptRoll]:
    for event in step.events:
        if isinstance(event, events.CharacterEvent):
            yield from (KeptRoll(event.who, roll) for roll in event.rolls())
    yield from step.spare_rolls
