"""The story as it is read aloud: one sentence for each action."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec import structs

from ledger import Passage
from ledger.model import events
from ledger.model.commands import Next, Turn
from projections.narration.composing import sentence
from projections.narration.folding import Happening, Piece, happenings
from projections.narration.lines import Line, Narrator
from projections.narration.summaries import MOST_FOR_A_SPAN, Told, of_a_chain, of_a_span

_TURNS = frozenset({events.TurnBegan, events.RoundBegan})
_TAKE_TIME = frozenset({*_TURNS, events.TimePassed, events.ClockStopped, events.TurnsStopped})


class EntryEvents(NamedTuple):
    """The events of one entry of an action. `of_timers` says that time passes in it, where they may not show that."""

    entry: int
    events: Sequence[events.Event]
    of_timers: bool = False

    @property
    def takes_time(self) -> bool:
        return self.of_timers or not _TAKE_TIME.isdisjoint(map(type, self.events))


class ToldAction(NamedTuple):
    """The steps that one gesture wrote, such as a blow on a group, and what is told of them."""

    passages: list[Passage]
    lines: list[Line]


def actions(
    narrator: Narrator, passages: Iterable[Passage], about: Collection[str] = (), *, in_full: bool = False
) -> Iterator[ToldAction]:
    """Tell a stretch of the story, action by action. Whose turn it is goes untold, so an empty turn has no lines.

    `about` has the names of one character, to whom the lines are to be kept. Only `in_full` do they have a `full`.
    """
    for own in by_action(passages):
        parts = [EntryEvents(it.step.entry, it.step.events, type(it.step.command) in (Next, Turn)) for it in own]
        yield ToldAction(own, sentences(narrator, parts, own[0].recorded, about, in_full=in_full))


def by_action(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    return (list(group) for _, group in groupby(passages, key=lambda it: it.action or -it.position))


def sentences(
    narrator: Narrator,
    parts: Sequence[EntryEvents],
    recorded: str,
    about: Collection[str] = (),
    *,
    as_it_happens: bool = False,
    in_full: bool = True,
) -> list[Line]:
    """Tell one action, and sum it up if it is a long wait or rest. `as_it_happens`, whose turn it is counts as news."""
    steps = ((list(_pieces(narrator, it, about, as_it_happens)), it.takes_time) for it in parts)
    found = happenings(steps)
    if as_it_happens:
        found = [it for it, then in pairwise([*found, None]) if it and not _is_an_empty_round(it, then)]
    lines = [_line(narrator, it, recorded, in_full) for it in found]
    if len(lines) > MOST_FOR_A_SPAN and any(type(it.first.event) is events.TimePassed for it in found):
        return of_a_span(lines, found, narrator)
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


def _pieces(narrator: Narrator, part: EntryEvents, about: Collection[str], with_turns: bool) -> Iterator[Piece | None]:
    for event in part.events:
        if (kind := type(event)) in _TURNS:
            yield None
        is_wanted = (with_turns or kind is not events.TurnReached) and (not about or event.subject in about)
        if is_wanted and (found := narrator.clauses(event)):
            who, tone, clauses = found
            for clause in clauses:
                yield Piece(clause, who, event, part.entry, tone)


def _is_an_empty_round(happening: Happening, following: Happening | None) -> bool:
    """Check whether a round's beginning need not be told, since the next line says which round it is."""
    coming = following and following.first.event
    return type(happening.first.event) is events.RoundBegan and type(coming) in (events.RoundBegan, events.TurnReached)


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
