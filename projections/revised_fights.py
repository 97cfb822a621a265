"""What a correction did to the effects and the turns of a fight."""

from collections.abc import Iterator
from typing import TypeAlias

from ledger import Step
from ledger.model import events, names
from ledger.model.effect import Effect
from projections.changes import Change
from projections.revisions import Revision


def effects_changed(revision: Revision) -> Iterator[Change]:
    """Tell of each effect, and each hold on one, that now ends in another entry, or that no longer ends."""
    (were, was_given), (are, is_given) = _endings(revision.were), _endings(revision.are)
    for key in were | are:
        who, name, old, new = key[0], names.plain(key[1]), were.get(key), are.get(key)
        if old == new or (key in was_given) != (key in is_given):  # its entry itself has come or gone
            continue
        how = (
            f"now ends in entry {new}" + f", not in entry {old}" * bool(old)
            if new
            else f"no longer ends in entry {old}"
        )
        yield Change("effect", f"For {who}, {name} {how}.", new or old)
    for key, effect in is_given.items():
        is_untold = effect.origin in revision.own and were.get(key) == are.get(key)
        if is_untold and _end(was_given.get(key, effect)) != _end(effect):
            yield Change("effect", f"For {key[0]}, {names.plain(effect.name)} now has another end.", effect.origin)


def _end(effect: Effect) -> object:
    return effect.until, effect.turn and (effect.turn.edge, effect.turn.whose, effect.turn.at)


_Given: TypeAlias = tuple[str, str, str | None, int]  # an effect's bearer, name, giver and entry


def _endings(steps: dict[int, list[Step]]) -> tuple[dict[_Given, int], dict[_Given, Effect]]:
    """Return the entry in which each effect ends among these steps, and the effects that begin in them."""
    ended, given = dict[_Given, int](), dict[_Given, Effect]()
    for entry, event in ((entry, it) for entry, parts in steps.items() for step in parts for it in step.events):
        if isinstance(event, events.EffectChanged) and event.effect.name:
            key = event.who, event.effect.name, event.effect.by, event.effect.origin
            if isinstance(event, events.EffectBegan):
                given[key] = event.effect
            elif isinstance(event, events.EffectEnded) and event.why != "death":
                ended[key] = entry
    return ended, given


def turns_shifted(revision: Revision) -> Iterator[Change]:
    """If someone's death has come or gone, tell where the later turns begin to fall to others, and what mends that."""
    were, are = _turns_reached(revision.were), _turns_reached(revision.are)
    entry = next((it for it in revision.in_order() if it in were and it in are and were[it] != are[it]), None)
    if entry is None or any(it in were or it in are for it in revision.own):  # then the turns were to be changed
        return
    old, new = were[entry], are[entry]
    if new in were.values():
        mend, first = "retract the `next` of each turn that is gone", f"retract {entry}"
    elif old in are.values():
        mend, first = "insert a `next` for each new turn", f"insert {entry} next"
    else:
        return
    shift = f"From entry {entry} on the turns fall to others: it begins {new[1]}'s, not {old[1]}'s."
    yield Change("turns", f"{shift} To keep them, {mend}, in every round since. The first is `{first}`.", entry)


def _turns_reached(steps: dict[int, list[Step]]) -> dict[int, tuple[int, str]]:
    """Return the round and the character whose turn each of these entries ends on."""
    every = ((entry, it) for entry, parts in steps.items() for step in parts for it in step.events)
    return {entry: (it.round, it.who) for entry, it in every if isinstance(it, events.TurnReached)}
