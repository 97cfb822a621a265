"""Changes to pools. A wound comes off the pools of health, and healing gives back what wounds took."""

from ledger.games.language.play.events import PoolChanged
from ledger.games.language.play.frame import Frame
from ledger.games.language.play.run import Run
from ledger.games.language.play.state import Injury

_FURTHEST = 10**9  # from 0, for a pool that has no bound


def shift(
    run: Run, rule: str, location: str | None, name: str, change: int, wounded: str | None = None, quiet: bool = False
) -> None:
    """Raise or lower a pool, within its bounds. With `wounded`, the loss opens a wound: see `PoolChanged`."""
    if (capacity := run.who.sheet.capacity(location, name)) is None:
        return
    before, written = run.who.pool(location, name), run.book.pool(location, name)
    after = min(before + change, _FURTHEST if capacity.max is None else capacity.max)
    if (after := max(after, -_FURTHEST if written.below_zero else 0)) == before:
        return
    mended = _mended(run, location, after - before) if capacity.health and after > before else ()
    told = {"audience": "party"}
    if capacity.health:
        told["tone"] = "harm" if after < before else "care"
    if quiet or written.quiet:
        told["tone"] = "count"
    run.record(PoolChanged, rule, location, name, before, after, capacity.max, capacity.health, wounded, mended, **told)
    run.unsettled, run.harmed = True, run.harmed or after < before


def wound(run: Run, frame: Frame, amount: int) -> None:
    """Take damage off the current location's health, and off the character's."""
    book, who, location = run.book, run.who, frame.here
    if amount <= 0:
        return
    run.harmed = True
    if location is None and not book.health:  # only locations have health, so take the chest, or else the first
        location = max(who.sheet.body, key=lambda name: who.sheet.body[name] == "chest")
    if local := location and book.local_health:
        shift(run, frame.rule, location, local, -amount, location)
    if book.health:  # the wound is opened once: by the location's pool if there is one, or else here
        shift(run, frame.rule, None, book.health, -amount, None if local else location or "")


def heal(run: Run, frame: Frame, amount: int) -> None:
    """Heal the current location. With none, each point goes to the location that has lost most, then to the body."""
    book, who = run.book, run.who
    if wound := run.tending:
        amount = min(amount, next((it.left for it in who.wounds if _same(it, wound)), 0))
    if amount > 0 and (local := book.local_health):
        losses = {name: who.lost(name, local) for name in ([frame.here] if frame.here else who.sheet.body)}
        for location, share in _shared_out(losses, amount).items():
            shift(run, frame.rule, location, local, share)
            if book.health:
                shift(run, frame.rule, None, book.health, share)
            amount -= share
    if not (frame.here and book.local_health):
        heal_body(run, frame, amount)


def heal_body(run: Run, frame: Frame, amount: int) -> None:
    """Give back health that the character lost in no location, as by bleeding."""
    if run.book.health and (amount := min(amount, _lost_in_no_location(run))) > 0:
        shift(run, frame.rule, None, run.book.health, amount)


def _lost_in_no_location(run: Run) -> int:
    book, who = run.book, run.who
    local = sum(who.lost(name, book.local_health) for name in who.sheet.body) if book.local_health else 0
    return max(0, who.lost(None, book.health) - local) if book.health else 0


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


def _mended(run: Run, location: str | None, points: int) -> tuple[int, ...]:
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
