"""The story in sessions, fights and rounds, as the Markdown, HTML and vault exports tell it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple, TypeAlias

from msgspec import structs

from ledger import Passage
from ledger.games.common import order
from ledger.model import events, names, words
from ledger.model.events.base import AnyEvent
from projections.exports.selection import Selection
from projections.fights import FightSummary, Muster
from projections.narration import Line, actions
from projections.narration.phrases import roll_call
from projections.stats import Counting, Stats, Tally
from projections.story import session_title

# The headings and a fight's opening say all that these would.
_HEADED = {"campaign-started", "session-started", "fight-began", "fight-named", "fight-ended", "turns-stopped"}
_SHAPING = frozenset({events.RoundBegan, events.Placed})
_COLUMNS = {
    "blows_dealt": "blows dealt",
    "damage_dealt": "damage dealt",
    "damage_taken": "damage taken",
    "healing_given": "healing",
    "kills": "kills",
}
_MOST_ROWS = 20


class ChronicleEntry(NamedTuple):
    """One action's lines. Players get no `notes`, which are the referee's, each with its entry."""

    passages: Sequence[Passage]
    lines: list[Line]
    notes: dict[str, int]

    @property
    def numbers(self) -> str:
        """Its entries, as in `7` or `7 to 9`."""
        first, last = self.passages[0].step.entry, self.passages[-1].step.entry
        return str(first) if first == last else f"{first} to {last}"


class ToldRound(NamedTuple):
    """Round 0 is all that happened before the first turn."""

    number: int
    entries: list[ChronicleEntry]


class ToldFight(NamedTuple):
    """One session's part of a fight. Only its `rounds` leave out what an earlier session had of it.

    `table` is a row of headings and a row for each who did or suffered anything, or else is empty.
    """

    heading: str
    muster: Muster
    summary: FightSummary
    order: str
    rounds: list[ToldRound]
    table: list[list[str]]


Interlude: TypeAlias = Iterator[ChronicleEntry]  # what happens outside a fight


class Chapter(NamedTuple):
    heading: str
    first: Passage
    parts: Iterator[ToldFight | Interlude]


def chapters(
    selection: Selection,
    share: float = 1,
    also: Callable[[Passage], object] | None = None,
    counting: Counting | None = None,
) -> Iterator[Chapter]:
    """Yield a chapter for each session that has anything to tell. If `also` feeds a `counting`, the fights use it."""
    for number, passages in groupby(selection.passages(share, also), key=lambda passage: passage.session):
        first = next(passages)
        parts = _parts(selection, chain([first], passages), counting)  # noqa: B031
        if opening := next(parts, None):
            opener = next(selection.reader.story(session=number)) if selection.fight else first
            title = session_title(opener, selection.narrator)
            heading = f"Session {number}{f': {title}' if title else ''}" if number else "Before the first session"
            yield Chapter(heading, first, chain([opening], parts))


def silence(selection: Selection) -> str:
    """Return what to say in place of a chronicle that has no chapter."""
    whom = f" of {selection.character}" if selection.character else ""
    return f"There is nothing to tell{whom} {f'in {part}' if (part := selection.part_in_words) else 'yet'}."


def title_of_part(selection: Selection) -> str | None:
    """Return the title of the one session or fight that is selected, if it has any."""
    if "-" in (selection.fight or selection.session or "-"):
        return None
    if selection.fight:
        return Muster(selection.narrator, list(selection.story())).title
    return session_title(next(selection.story()), selection.narrator)


def _parts(
    selection: Selection, passages: Iterable[Passage], counting: Counting | None
) -> Iterator[ToldFight | Interlude]:
    for fight, own in groupby(passages, key=lambda passage: passage.fight):
        if fight is None:
            told = _entries(selection, own)
            if opening := next(told, None):
                yield chain([opening], told)
        elif found := _fight(selection, fight, list(own), counting):
            yield found


def _entries(selection: Selection, passages: Iterable[Passage], muster: Muster | None = None) -> Interlude:
    narrator = selection.narrator
    for action, told, each in actions(narrator, passages, selection.names):
        if file := selection.medical_records:
            for it in (it for it in each if it.line.rule != order.RULE):
                dead = it.dead() if it.line.tone == "death" else None
                for name in dict.fromkeys(filter(None, (event.subject for event in it.told()))):
                    is_anothers = dead is not None and name not in dead
                    file(name, structs.replace(it.line, tone="harm") if is_anothers else it.line, action[0].session)
        lines = [line for line in told if line.event not in _HEADED]
        if muster:
            lines += _joining(selection, action, muster)
        notes = {} if narrator.for_players else {it.note: it.step.entry for it in reversed(action) if it.note}
        if lines or (notes and not selection.character):
            yield ChronicleEntry(action, lines, notes)


def _joining(selection: Selection, action: Sequence[Passage], muster: Muster) -> Iterator[Line]:
    """Tell of those who join a fight that is under way."""
    narrator = selection.narrator
    for passage in action:
        late = [it for it in muster.latecomers.get(passage.position, ()) if it.who in (selection.names or [it.who])]
        if late:
            who = names.listing(roll_call(narrator.label(narrator.called(it.who)) for it in late))
            text, at = words.opening(f"{who} {'join' if late[1:] else 'joins'} the fight."), late[0].at
            place = passage.step.entry, at, narrator.calendar.format(at), passage.recorded
            yield Line(*place, late[0].rule, "placed", None, None, "plain", text, text)


def _fight(selection: Selection, number: int, own: list[Passage], counting: Counting | None) -> ToldFight | None:
    """Tell a session's steps of a fight, or return None if the selected character had no part in it."""
    narrator, start = selection.narrator, own[0].position
    begins = any(isinstance(event, events.FightBegan) for event in own[0].step.events)
    whole = own if begins else [*selection.reader.story(fight=number, until=start - 1), *own]
    muster = Muster(narrator, whole)
    wanted = {it.position for it in own if not (narrator.for_players and _adds_a_fighter(it, muster))}
    told = (
        ToldRound(count, list(_entries(selection, [it for it in steps if it.position in wanted], muster)))
        for count, steps in enumerate(_by_round(muster.passages))
    )
    rounds = [each for each in told if each.entries]
    if selection.names and not rounds and not muster.key_of(selection.names[0]):
        return None
    heading = f"Fight {number}{'' if begins else ', continued'}{f': {muster.title}' if muster.title else ''}"
    table = _table(_counted(selection, muster.passages, counting if begins else None))
    return ToldFight(heading, muster, muster.summary(), _order(selection, muster), rounds, table)


def _adds_a_fighter(passage: Passage, muster: Muster) -> bool:
    """Check whether a step would only tell players of someone whom the order or their joining names anyway."""
    added = [muster.key_of(it.who) for it in passage.step.events if isinstance(it, events.CharacterAdded)]
    return bool(added) and {muster.key_of(place.name) for place in muster.order.order}.issuperset(added)


def _by_round(passages: Iterable[Passage]) -> list[list[Passage]]:
    """Return the steps of each round from round 0, cutting a step wherever a round begins in it.

    Places in the order are taken out, so that none is folded into the sentence of something else.
    """
    rounds: list[list[Passage]] = [[]]
    for passage in passages:
        if _SHAPING.isdisjoint(map(type, passage.step.events)):
            rounds[-1].append(passage)
            continue
        pieces: list[list[AnyEvent]] = [[]]
        for event in passage.step.events:
            if type(event) is events.RoundBegan:
                pieces.append([])
            elif type(event) is not events.Placed:
                pieces[-1].append(event)
        first, *later = (structs.replace(passage.step, events=tuple(piece)) for piece in pieces)
        rounds[-1].append(structs.replace(passage, step=first))
        rounds += ([structs.replace(passage, step=step, note=None)] for step in later)
    return rounds


def _order(selection: Selection, muster: Muster) -> str:
    """Say the order of turns. Players are not told the numbers, some of which are NPCs'."""
    narrator, places = selection.narrator, muster.order.order
    if len(places) < 2:
        return ""
    if narrator.for_players:
        return f"Order of turns: {', '.join(roll_call(narrator.called(it.name) for it in places))}."
    tied = ((roll_call(it.name for it in each), number) for number, each in groupby(places, lambda it: it.number))
    return f"Order of turns: {', '.join(f'{names.listing(called)} on {number}' for called, number in tied)}."


def _counted(selection: Selection, fight: list[Passage], already: Counting | None) -> Stats:
    if already:
        return already.result(selection.character, like=fight[0])
    counting = Counting(selection.narrator)
    for passage in fight:
        counting.follow(passage)
    return counting.result(selection.character)


def _table(stats: Stats) -> list[list[str]]:
    keys = [key for key in _COLUMNS if getattr(stats.total, key) is not None]

    def row(name: str, tallies: list[Tally]) -> list[str]:
        return [name, *(f"{sum(getattr(it, key) for it in tallies):,}" for key in keys)]

    active = [it for it in stats.characters if any(getattr(it, key) for key in keys)]
    shown, rest = (active, []) if len(active) <= _MOST_ROWS else (active[: _MOST_ROWS - 1], active[_MOST_ROWS - 1 :])
    rows = [row(it.name, [it]) for it in shown] + [row(f"{len(rest):,} others", rest)] * bool(rest)
    return rows and [["", *(_COLUMNS[key] for key in keys)], *rows]
