"""The secrets of another copy, which must stay secret here even if the entries that made them so did not fit."""

from collections.abc import Iterator

from ledger.engine.masks import is_worn
from ledger.engine.world import World
from ledger.model import events
from ledger.model.character import Mask
from ledger.storage.store import Store
from ledger.timeline.merging.branch import Branch, Foreign
from ledger.timeline.merging.namesakes import Names
from ledger.timeline.merging.pairing import happened_in


def secrets_to_keep(
    store: Store, theirs: Branch, names: Names, news: list[Foreign]
) -> Iterator[tuple[Foreign, list[events.NameMasked]]]:
    """Yield each of their new entries that made a secret which this copy lacks, with the events that keep it."""
    for foreign in news:
        world, named = store.present()[0], list(_named_by(foreign))
        wanted: dict[Mask, None] = {}
        for mask in (it for it in theirs.masks if it.name in named):
            if not world.ever_named(mask.name):
                wanted[mask] = None
            # One whom the players can see here has no hidden name, but can take an alias.
            if mask.alias and mask.name in theirs.named:
                wanted[Mask(names.here(world, mask.name), mask.alias)] = None
        for name in named:  # Varis2 would give away a Varis who is secret here
            if (here := names.here(world, name)) != name and _gives_away(world, name, here):
                wanted[Mask(here, None)] = None
        if lacking := [it for it in wanted if it not in world.masks and not is_worn(world, it)]:
            yield foreign, [events.NameMasked(world.clock, "G9", it.name, it.alias) for it in lacking]


def _gives_away(world: World, taken: str, newcomer: str) -> bool:
    """Check whether the players would see a newcomer's name, which is a secret one with a number."""
    holder, found = world.ever_named(taken), world.ever_named(newcomer)
    return bool(holder and found and holder.name not in holder.public_names and newcomer in found.public_names)


def _named_by(foreign: Foreign) -> Iterator[str]:
    for event in happened_in(foreign.entry):
        if isinstance(event, events.Renamed | events.NameMasked):
            yield event.name
        elif isinstance(event, events.CharacterAdded) or (
            isinstance(event, events.SheetEdited) and "alias" in event.changed
        ):
            yield event.who
