"""Changes to pools. A wound comes off the pools of health, and healing gives back what wounds took."""

from collections.abc import Callable
from typing import Any

from ledger.games.language.play.book import Book
from ledger.games.language.play.events import PoolChanged
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.state import Character, Wound, key_of

_FURTHEST = 10**9


def change(frame: Frame, location: str | None, name: str, work: Callable[[int, int], int], amount: int) -> None:
    """Carry out `lose`, `gain` or `set`. `work` gives the new value from the old one and the amount."""
    put(frame, location, name, work(frame.who.pool(key_of(location, name)), amount))


def put(
    frame: Frame, location: str | None, name: str, value: int, wounded: str | None = None, *, quiet: bool = False
) -> int:
    """Set a pool, within its bounds, and return by how much it rose. `wounded` makes its loss a wound there."""
    run, who, key = frame.run, frame.who, key_of(location, name)
    if (capacity := who.sheet.pools.get(key)) is None:
        return 0
    before, least = who.pool(key), -_FURTHEST if run.book.pool(location, name).below_zero else 0
    after = max(least, min(value, _FURTHEST if capacity.max is None else capacity.max))
    if after == before:
        return 0
    mended = _mended(frame, location, after - before) if capacity.health and after > before else ()
    told: dict[str, Any] = {"audience": "party"}
    if capacity.health:
        told["tone"] = "harm" if after < before else "care"
    if quiet or run.book.pool(location, name).quiet:
        told["tone"] = "count"
    fields = name, before, after, capacity.max, capacity.health, wounded, mended
    run.record(PoolChanged, frame.rule, location, *fields, **told)
    run.unsettled, run.harmed = True, run.harmed or after < before
    return after - before


def wound(frame: Frame, amount: int) -> None:
    """Take damage off the current location's health, and off the character's."""
    book, who, location = frame.run.book, frame.who, frame.here
    if amount <= 0:
        return
    frame.run.harmed = True
    if location is None and not book.health:  # only locations can be hurt, so it goes to the trunk
        location = max(who.sheet.body, key=lambda name: who.sheet.body[name] == "chest")
    local = location and book.local_health
    if local:
        put(frame, location, local, who.pool(key_of(location, local)) - amount, location)
    if book.health:
        put(frame, None, book.health, who.pool(book.health) - amount, None if local else location or "")


def heal(frame: Frame, amount: int) -> None:
    """Heal the current location. With none, each point goes to the location that has lost most, then to the body."""
    book, who = frame.run.book, frame.who
    if wound := frame.run.tending:
        amount = min(amount, next((it.left for it in who.wounds if _same(it, wound)), 0))
    if amount <= 0:
        return
    if not (local := book.local_health):
        heal_body(frame, amount)
        return
    losses = {name: who.lost(key_of(name, local)) for name in ([frame.here] if frame.here else who.sheet.body)}
    for location, share in _shared_out(losses, amount).items():
        put(frame, location, local, who.pool(key_of(location, local)) + share)
        if book.health:
            put(frame, None, book.health, who.pool(book.health) + share)
        amount -= share
    if frame.here is None:
        heal_body(frame, amount)


def heal_body(frame: Frame, amount: int) -> None:
    """Give back health that the character lost in no location, as by bleeding."""
    book, who = frame.run.book, frame.who
    if book.health and (amount := min(amount, lost_by_the_body(book, who))) > 0:
        put(frame, None, book.health, who.pool(book.health) + amount)


def lost_by_the_body(book: Book, who: Character) -> int:
    local = sum(who.lost(key_of(name, book.local_health)) for name in who.sheet.body) if book.local_health else 0
    return max(0, who.lost(book.health) - local) if book.health else 0


def _shared_out(losses: dict[str, int], points: int) -> dict[str, int]:
    """Share points as if each went in turn to the greatest loss, and of equal ones to the first."""
    low, high = 0, max(losses.values())
    while low < high:  # find the lowest loss that they can all be brought down to
        middle = (low + high) // 2
        enough = sum(max(0, loss - middle) for loss in losses.values()) <= points
        low, high = (low, middle) if enough else (middle + 1, high)
    shares = {name: max(0, loss - low) for name, loss in losses.items()}
    at_that_level = [name for name, loss in losses.items() if loss >= low > 0]
    for name in at_that_level[: points - sum(shares.values())]:
        shares[name] += 1
    return {name: share for name, share in shares.items() if share}


def _mended(frame: Frame, location: str | None, points: int) -> tuple[int, ...]:
    """Return what a gain of health takes off each wound, the oldest first; or nothing if it mends none."""
    book, who, tending = frame.run.book, frame.who, frame.run.tending
    if book.local_health and location is None:  # the wounds of locations are mended by their own pools
        points = sum(it.left for it in who.wounds if it.location is None) - _left_to_the_body(book, who, points)
    taken = []
    for it in who.wounds:
        fits = _same(it, tending) if tending else it.location == location or not book.local_health
        taken.append(max(0, min(points, it.left)) if fits else 0)
        points -= taken[-1]
    return tuple(taken) if any(taken) else ()


def _left_to_the_body(book: Book, who: Character, gained: int) -> int:
    return max(0, lost_by_the_body(book, who) - gained)


def _same(first: Wound, second: Wound) -> bool:
    return (first.origin, first.location) == (second.origin, second.location)
