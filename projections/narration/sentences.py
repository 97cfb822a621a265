"""The story as it is read aloud: one sentence for each action."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from msgspec import structs, to_builtins

from ledger import Entry, Passage
from ledger.model import events
from ledger.model.commands import Command, Next, Turn
from ledger.model.commands.fields import patient_of
from ledger.model.commands.wrapped import Wrapped
from ledger.model.events import Event
from projections.narration.composing import sentence
from projections.narration.folding import Happening, Piece, happenings
from projections.narration.lines import Line, Narrator
from projections.narration.summaries import MOST_FOR_A_SPAN, Told, of_a_chain, of_a_span

_Written = TypeVar("_Written", Passage, Entry)
_OF_ONE_TARGET = frozenset({"name", "location", "medic", "by", "part_of"})
_TURNS = frozenset({events.TurnBegan, events.RoundBegan})
_TAKE_TIME = frozenset({*_TURNS, events.TimePassed, events.ClockStopped, events.TurnsStopped})


class EntryEvents(NamedTuple):
    """The events of one entry of an action. `of_timers` says that time passes in it, where they may not show that."""

    entry: int
    events: Sequence[events.Event]
    of_timers: bool = False

    @classmethod
    def of(cls, passage: Passage) -> "EntryEvents":
        return cls(passage.step.entry, passage.step.events, type(passage.step.command) in (Next, Turn))

    def keeping(self, wanted: Callable[[Event], bool]) -> "EntryEvents":
        """Return some of the events. Those that begin a turn stay, to keep one turn's sentence from the next."""
        kept = [it for it in self.events if type(it) is events.TurnBegan or wanted(it)]
        return EntryEvents(self.entry, kept, self.takes_time)

    @property
    def takes_time(self) -> bool:
        return self.of_timers or not _TAKE_TIME.isdisjoint(map(type, self.events))


class Folded(NamedTuple):
    """A sentence, with all that it tells."""

    line: Line
    happening: Happening

    def told(self) -> Iterator[events.Event]:
        return (piece.event for piece in self.happening.pieces)

    def dead(self) -> set[str]:
        return {event.who for event in self.told() if isinstance(event, events.Died)}


class ToldAction(NamedTuple):
    """The steps of one command, such as a blow on a group. Its `lines` are `each` sentence, or their summary."""

    passages: list[Passage]
    lines: list[Line]
    each: list[Folded]


def actions(
    narrator: Narrator, passages: Iterable[Passage], about: Collection[str] = (), *, in_full: bool = False
) -> Iterator[ToldAction]:
    """Tell a stretch of the story, action by action. Whose turn it is goes untold, so an empty turn has no lines.

    `about` has the names of one character: only what they did or suffered is told. Lines have a `full` if `in_full`.
    """
    for own in by_action(passages):
        each = fold(narrator, [EntryEvents.of(it) for it in own], own[0].recorded, in_full=in_full)
        if about:
            each = [it for it in each if any(involves(narrator, event, about) for event in it.told())]
        yield ToldAction(own, summed_up(each, narrator), each)


def by_action(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    return together(passages, lambda it: it.step.command)


def together(written: Iterable[_Written], command_of: Callable[[_Written], Command]) -> Iterator[list[_Written]]:
    """Group what one command wrote for its several targets. A merge is one action too, but of many commands."""
    group: list[_Written] = []
    first, targets = None, set[str | None]()
    for each in written:
        kind = target = None
        if each.action:
            command = command_of(each)
            kind, target = (each.action, _shared_by_targets(command)), patient_of(command)
        if group and (target is None or kind != first or target in targets):
            yield group
            group, targets = [], set()
        group.append(each)
        targets.add(target)
        first = kind
    if group:
        yield group


def _shared_by_targets(command: Command) -> list[object]:
    """Return the parts of a command that are the same for each of its targets. A flag, such as `half`, may not be."""
    fields = command.data if isinstance(command, Wrapped) else to_builtins(command)
    return [it for key, it in fields.items() if key not in _OF_ONE_TARGET and type(it) in (str, int)]


def sentences(narrator: Narrator, parts: Sequence[EntryEvents], recorded: str = "", *, now: bool = False) -> list[Line]:
    """Tell one action. If it is happening `now`, whose turn it is counts as news."""
    each = fold(narrator, parts, recorded, with_turns=now)
    if now:
        each = [it for it, then in pairwise([*each, None]) if it and not _is_an_empty_round(it, then)]
    return summed_up(each, narrator)


def fold(
    narrator: Narrator, parts: Sequence[EntryEvents], recorded: str, *, with_turns: bool = False, in_full: bool = True
) -> list[Folded]:
    """Return every sentence of an action, however long a wait or a rest it is."""
    found = happenings([(_pieces(narrator, it, with_turns), it.takes_time) for it in parts])
    return [Folded(_line(narrator, it, recorded, in_full), it) for it in found]


def summed_up(each: list[Folded], narrator: Narrator) -> list[Line]:
    """Return the lines of an action. Of a long wait or rest, those are only its turning points."""
    lines = [it.line for it in each]
    if len(lines) > MOST_FOR_A_SPAN and any(line.event == "time-passed" for line in lines):
        return of_a_span(lines, [it.happening for it in each], narrator)
    return lines


def outline(narrator: Narrator, chain: Sequence[Told], *, numbers: bool) -> Iterator[Line]:
    """Tell the events that led to a death, with those of one action in one sentence. Each line keeps its `time`."""

    def moment(it: Told | Line) -> object:
        return (it.line.entry, it.line.at, it.line.time) if isinstance(it, Told) else id(it)

    for _, group in groupby(of_a_chain(chain, numbers=numbers), key=moment):
        own = list(group)
        if isinstance(first := own[0], Line):
            yield first
            continue
        part = EntryEvents(first.line.entry, [it.event for it in own if isinstance(it, Told)])
        told = sentences(narrator, [part], first.line.recorded) or [first.line]
        yield from (structs.replace(line, time=first.line.time) for line in told)


def involves(narrator: Narrator, event: events.Event, names: Collection[str]) -> bool:
    doer = event.doer if isinstance(event, events.CharacterEvent) else None
    return event.subject in names or (doer in names and narrator.knows_of(doer, event))


def _pieces(narrator: Narrator, part: EntryEvents, with_turns: bool) -> list[Piece | None]:
    pieces: list[Piece | None] = []
    for event in part.events:
        if (kind := type(event)) in _TURNS:
            pieces.append(None)
        if (with_turns or kind is not events.TurnReached) and (found := narrator.clauses(event)):
            who, tone, clauses = found
            pieces += [Piece(clause, who, event, part.entry, tone) for clause in clauses]
    return pieces


def _is_an_empty_round(told: Folded, following: Folded | None) -> bool:
    """Check whether a round's beginning need not be told, since the next line says which round it is."""
    return told.line.event == "round-began" and (following and following.line.event) in ("round-began", "turn-reached")


def _line(narrator: Narrator, happening: Happening, recorded: str, in_full: bool) -> Line:
    first, text, warns_of = happening.first, sentence(happening), narrator.game.display.description.warns_of
    seen, warning = narrator.seen(first.event), any(isinstance(it.event, warns_of) for it in happening.pieces)
    place = seen.at, narrator.time(seen.at), recorded, seen.rule, str(seen.__struct_config__.tag)
    line = Line(first.entry, *place, seen.subject, seen.place, happening.tone, text, text, warning)
    if not in_full:
        return line
    distinct = {id(it.event): it.event for it in happening.pieces}.values()
    each = (narrator.line(event, first.entry, recorded) for event in distinct)
    return structs.replace(line, full=" ".join(it.full for it in each if it))
