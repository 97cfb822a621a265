"""Changes to pools. A wound comes off the pools of health, and healing gives back what wounds took."""

from collections.abc import Sequence

from ledger.games.language.impacts import PoolName
from ledger.games.language.play.events import MaxChanged, PoolChanged
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.recorder import Recorder
from ledger.games.language.play.state import Capacity, Injury

_FURTHEST = 10**9  # from 0, for a pool that has no bound


def shift(
    run: Recorder,
    rule: str,
    location: str | None,
    name: str,
    change: int,
    wounded: str | None = None,
    quiet: bool = False,
) -> int:
    """Raise or lower a pool, within its bounds, and return how far it moved.

    With `wounded`, a loss of health opens a wound: see `PoolChanged`.
    """
    if (capacity := run.who.sheet.capacity(location, name)) is None:
        return 0
    before, written = run.who.pool(location, name), run.book.pool(location, name)
    after = min(before + change, _FURTHEST if capacity.max is None else capacity.max)
    if (after := max(after, -_FURTHEST if written.below_zero else 0)) == before:
        return 0
    mended = _mended(run, location, after - before) if capacity.health and after > before else ()
    told = {"audience": "party"}
    if capacity.health:
        told["tone"] = "harm" if after < before else "care"
    if quiet or written.quiet:
        told["tone"] = "count"
    wounded = wounded if capacity.health else None
    run.record(PoolChanged, rule, location, name, before, after, capacity.max, capacity.health, wounded, mended, **told)
    run.changed.add(PoolName(name, bool(location)))
    run.harmed = run.harmed or after < before
    return abs(after - before)


def restore(run: Recorder, location: str | None, name: str) -> None:
    """Put a pool back to its start, as `heal all` does, unless it is one that is `kept`."""
    if not run.book.pool(location, name).kept:
        shift(run, "G8", location, name, -run.who.offset(location, name))


def resize(run: Recorder, location: str | None, name: str, capacity: Capacity) -> None:
    """Give a pool the capacity that its formulas now call for. Its value stays, unless it is above the new maximum."""
    old = run.who.sheet.capacity(location, name)
    if old is None or old.max is None or capacity.max is None or old.max == capacity.max:
        return
    value = min(before := run.who.pool(location, name), capacity.max)
    no_longer_missing = (old.max - before) - (capacity.max - value)
    mended = _mended(run, location, no_longer_missing) if capacity.health and no_longer_missing > 0 else ()
    told = {"audience": "party", "tone": "count" if run.book.pool(location, name).quiet else "plain"}
    run.record(MaxChanged, "G1", location, name, old.max, capacity, value, mended, **told)
    run.changed.update([pool := PoolName(name, bool(location)), pool.maximum])


def wound(run: Recorder, frame: Frame, amount: int) -> int:
    """Take damage off the current location's health, and off the character's. Return what was left over."""
    book, who, location = run.book, run.who, frame.here
    if amount <= 0:
        return 0
    run.harmed = True
    if location is None and not book.health:  # only locations have health, so take the chest, or else the first
        location = max(who.sheet.body, key=lambda name: who.sheet.body[name] == "chest")
    if not (location and book.local_health):
        return spill(run, frame, amount, book.health, location or "")
    taken = shift(run, frame.rule, location, book.local_health, -amount, location)
    # The location's pool has opened the wound, so the character's must not open it again.
    return spill(run, frame, amount, book.health, None) if book.health else amount - taken


def spill(run: Recorder, frame: Frame, amount: int, pools: Sequence[str], wounded: str | None) -> int:
    """Take damage off the character's pools in turn, each down to 0 but the last. Return what was left over."""
    for name in pools if amount > 0 else ():
        share = amount if name == pools[-1] else min(amount, max(0, run.who.pool(None, name)))
        amount -= shift(run, frame.rule, None, name, -share, wounded) if share else 0
    return max(0, amount)


def heal(run: Recorder, frame: Frame, amount: int) -> None:
    """Heal the current location. With none, each point goes to the location that has lost most, then to the body."""
    book, who = run.book, run.who
    amount = _within_the_tended_wound(run, amount)
    if amount > 0 and (local := book.local_health):
        losses = {name: who.lost(name, local) for name in ([frame.here] if frame.here else who.sheet.body)}
        for location, share in _evened_out(losses, amount).items():
            shift(run, frame.rule, location, local, share)
            _refill(run, frame, share, book.health[::-1])
            amount -= share
    if not (frame.here and book.local_health):
        heal_body(run, frame, amount)


def heal_body(run: Recorder, frame: Frame, amount: int, pools: Sequence[str] = ()) -> None:
    """Give back health that the character lost in no location. Without `pools`, the last to be lost comes first."""
    amount = min(_within_the_tended_wound(run, amount), _lost_in_no_location(run))
    _refill(run, frame, amount, pools or run.book.health[::-1])


def _refill(run: Recorder, frame: Frame, amount: int, pools: Sequence[str]) -> None:
    for name in pools:
        amount -= shift(run, frame.rule, None, name, amount) if amount > 0 else 0


def _within_the_tended_wound(run: Recorder, amount: int) -> int:
    if wound := run.tending:
        return min(amount, next((it.left for it in run.who.wounds if _same(it, wound)), 0))
    return amount


def _lost_in_no_location(run: Recorder) -> int:
    book, who = run.book, run.who
    local = sum(who.lost(name, book.local_health) for name in who.sheet.body) if book.local_health else 0
    return max(0, sum(who.lost(None, name) for name in book.health) - local)


def _evened_out(losses: dict[str, int], points: int) -> dict[str, int]:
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


def _mended(run: Recorder, location: str | None, points: int) -> tuple[int, ...]:
    """Return how many of the points that a pool of health gains come off each wound, or () if none does."""
    book, who, tending = run.book, run.who, run.tending
    if book.local_health and location is None:  # a location's wounds are mended by its own pool
        still_lost = max(0, _lost_in_no_location(run) - points)
        points = sum(it.left for it in who.wounds if it.location is None) - still_lost
    taken = []
    for it in who.wounds:
        fits = _same(it, tending) if tending else it.location == location or not book.local_health
        taken.append(max(0, min(points, it.left)) if fits else 0)
        points -= taken[-1]
    return tuple(taken) if any(taken) else ()


def _same(first: Injury, second: Injury) -> bool:
    return (first.origin, first.location) == (second.origin, second.location)
