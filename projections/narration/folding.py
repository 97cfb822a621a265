"""Sorts the clauses of an action into happenings, each of which is told as one sentence."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ledger.engine.clauses import ALL_IS_SAID, Clause, Role
from ledger.model import events, names
from ledger.model.events.base import Tone
from ledger.model.words import opening

_GRAVITY: dict[Tone, int] = {"count": 0, "detail": 0, "plain": 1, "care": 2, "harm": 3, "death": 4}


class Piece(NamedTuple):
    """A clause, with the character whom it is about, as the audience knows them, and the event that it comes from."""

    clause: Clause
    who: str
    event: events.Event
    entry: int
    tone: Tone

    def around_its_target(self) -> tuple[str, str, str]:
        """Split a deed into the words before its target, the target, and the words after."""
        text = self.clause.text
        place = self.clause.place
        for target in (names.part(self.who, place), *[f"their own {names.plain(place or '')}"] * bool(place), self.who):
            if found := list(_places_of(target, text)):  # it may be within another name, so prefer it after a verb
                at = next((it for it in found if text[:it].split()[-1].islower()), found[-1])
                return text[:at], target, text[at + len(target) :]
            if text.startswith(opening(target) + " "):
                return "", target, text[len(target) :]
        return text, "", ""


class Happening:
    """All that one sentence tells: some `deeds` that differ only in their targets, and what came of them."""

    __slots__ = ("deeds", "pieces", "results")

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        self.deeds: list[Piece] = []
        self.results: list[Piece] = []
        for piece in _worth_telling(pieces) if len(pieces) > 1 else pieces:
            if piece.clause.role != Role.DEED:
                self.results.append(piece)
            elif not self.deeds or self._is_like(piece, loosely=False):
                self.deeds.append(piece)
            elif ALL_IS_SAID not in self.deeds[0].clause.implies:
                self.results.append(piece._replace(clause=piece.clause._replace(role=Role.OTHER)))
        if not self.deeds:
            self._find_a_deed()

    @property
    def first(self) -> Piece:
        return (self.deeds or self.results)[0]

    @property
    def tone(self) -> Tone:
        """That of its first piece, unless someone died of it or that piece has none to speak of."""
        gravest = max((it.tone for it in self.pieces), key=_GRAVITY.__getitem__)
        return gravest if gravest == "death" or _GRAVITY[self.first.tone] < 2 else self.first.tone

    def is_outdone_by(self, other: "Happening") -> bool:
        """Check whether this only moves a number, and the other is the same again, as bleeding is turn after turn."""
        is_the_same = self.deeds and [it.clause for it in self.deeds] == [it.clause for it in other.deeds]
        only_numbers = all(it.clause.role == Role.NUMBER and it.event is not self.first.event for it in self.results)
        return bool(is_the_same and self.results) and only_numbers

    def absorbs(self, other: "Happening", *, loosely: bool) -> bool:
        """Take in the same thing happening to someone else, and return whether it was that.

        `loosely` is for the targets of one command, whose deeds need not be worded alike.
        """
        if self.first.event.at != other.first.event.at or bool(self.deeds) != bool(other.deeds):
            return False
        if not loosely and any(it.clause.role in (Role.NEWS, Role.MANNER) for it in (*self.results, *other.results)):
            return False  # a sentence with several people's rolls is hard to follow
        if self.deeds and not all(self._is_like(it, loosely=loosely) for it in other.deeds):
            return False
        if not self.deeds:
            ours = [it.clause for it in self.results if it.who == self.first.who]
            if self.first.clause.role == Role.APART or ours != [it.clause for it in other.results]:
                return False
        self.pieces += other.pieces
        self.deeds += other.deeds
        self.results += other.results
        return True

    def _is_like(self, deed: Piece, *, loosely: bool) -> bool:
        first = self.deeds[0]
        if any((it.who, it.clause.place) == (deed.who, deed.clause.place) for it in (first, self.deeds[-1])):
            return False
        (before, target, after), (its_before, its_target, its_after) = map(Piece.around_its_target, (first, deed))
        both_harm = loosely and first.tone == deed.tone == "harm"
        return bool(target and its_target) and before == its_before and bool(before or after == its_after or both_harm)

    def _find_a_deed(self) -> None:
        """Open with what happened first, such as a roll or a loss of blood, unless that is only a state or a death."""
        at = next((n for n, it in enumerate(self.results) if it.clause.role != Role.MANNER), 0)
        clause, who = (piece := self.results[at]).clause, piece.who
        if any(it.clause == clause and it.who != who for it in self.results):  # it is said of them all together
            return
        if clause.role in (Role.NEWS, Role.OTHER):
            text = clause.text if clause.role == Role.OTHER else f"{names.part(who, clause.place)} {clause.text}"
            del self.results[at]
        elif clause.alone:
            text = clause.alone
            if clause.role == Role.MANNER or not clause.topic:  # a pool's new value is still to be told
                del self.results[at]
        else:
            return
        self.deeds.append(piece._replace(clause=Clause(Role.DEED, opening(text), clause.place)))


def happenings(steps: Iterable[tuple[list[Piece | None], bool]]) -> list[Happening]:
    """Fold the steps of one action. Each is its pieces, with None for a new turn, and whether time passes in it."""
    found: list[Happening] = []
    last: Happening | None = None
    for pieces, takes_time in steps:
        for own in _moment_by_moment(pieces) if takes_time else _all_at_once(pieces):
            if not own:
                last = None
            elif (new := Happening(own)).first.clause.role == Role.APART:
                found.append(new)
            elif not (last and last.absorbs(new, loosely=not takes_time)):
                found.append(last := new)
    for happening in (it for it in found if it.deeds[1:] and it.results[1:]):  # one patient may be in several deeds
        happening.results = list(_latest(happening.results))
    if not any(type(it.first.event) is events.TimePassed for it in found[-2:]):
        return found
    return [it for it, then in pairwise([*found, None]) if it and not (then and it.is_outdone_by(then))]


def _places_of(name: str, text: str) -> Iterator[int]:
    """Yield where a name stands whole in a text, other than at its start."""
    at = 0
    while at := text.find(f" {name}", at) + 1:
        if text[at + len(name) :][:1] in ("", " ", ",", ":"):
            yield at


def _all_at_once(pieces: list[Piece | None]) -> list[list[Piece]]:
    """Group a command that takes no time. All that happens in it follows from the one deed."""
    groups: list[list[Piece]] = []
    main: list[Piece] = []
    for piece in filter(None, pieces):
        if piece.clause.role == Role.APART:
            groups.append([piece])
            continue
        if not main:
            groups.append(main)
        main.append(piece)
    return groups


def _moment_by_moment(pieces: list[Piece | None]) -> Iterator[list[Piece]]:
    """Group what timers did by character, second and turn. An empty group marks the start of a turn."""
    group: list[Piece] = []
    for piece in pieces:
        if group and not (piece and _goes_with(piece, group[0])):
            yield group
            group = []
        if piece:
            group.append(piece)
        else:
            yield []
    if group:
        yield group


def _goes_with(piece: Piece, first: Piece) -> bool:
    if piece.clause.role in (Role.DEED, Role.APART) or first.clause.role == Role.APART:
        return False
    # Two timers can fire in one second, such as a regeneration and a fire.
    is_of_another = piece.clause.role in (Role.NEWS, Role.MANNER) and _cause(piece) != _cause(first)
    return not is_of_another and (piece.who, piece.event.at) == (first.who, first.event.at)


def _cause(piece: Piece) -> tuple[str, int]:
    return piece.event.rule, getattr(piece.event, "origin", 0)


def _latest(pieces: list[Piece]) -> Collection[Piece]:
    """Keep the last piece on each topic, in the place of the first. News and rolls are never outdated."""
    latest: dict[object, Piece] = {}
    for piece in pieces:
        clause = piece.clause
        is_news = clause.role == Role.NEWS or (clause.role == Role.MANNER and clause.unit)
        topic = clause.topic or (id(piece) if is_news else clause.text)
        if clause.alone and (piece.who, clause.place, topic) in latest:  # it tells only the last of several changes
            piece = piece._replace(clause=clause._replace(alone=""))
        latest[piece.who, clause.place, topic] = piece
    return latest.values()


def _worth_telling(pieces: list[Piece]) -> list[Piece]:
    """Leave out what a later clause outdates, what another implies, and the numbers and states of the dead."""
    latest = _latest(pieces)
    known = {(it.who, it.clause.place, each) for it in latest for each in it.clause.implies}
    settled = {it.who for it in pieces if it.clause.role == Role.DEATH or ALL_IS_SAID in it.clause.implies}
    whole = {it.who for it in pieces if ALL_IS_SAID in it.clause.implies}
    kept = [
        it
        for it in latest
        if not (it.who in whole and it.clause.role == Role.OTHER)
        and not (it.who in settled and it.clause.role in (Role.NUMBER, Role.STATE))
        and not any((it.who, at, each) in known for each in it.clause.implied_by for at in (it.clause.place, None))
    ]
    return kept or pieces[:1]
