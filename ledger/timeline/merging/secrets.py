"""The secrets of another copy, which must stay secret here even if the entries that made them so did not fit."""

from collections.abc import Iterable, Iterator

from ledger.engine.masks import is_worn
from ledger.engine.world import World
from ledger.model import events
from ledger.model.character import Mask
from ledger.timeline.merging.branch import Branch
from ledger.timeline.merging.namesakes import Names


def missing_masks(world: World, theirs: Branch, names: Names, happened: Iterable[events.Event]) -> list[Mask]:
    """Return the masks that this copy still needs for the names that one entry of theirs brought in."""
    named, wanted = list(_names_given(happened)), list[Mask]()
    for mask in (it for it in theirs.masks if it.name in named):
        if not world.ever_named(mask.name):
            wanted.append(mask)
        # It is too late to hide a character whom the players can see here, but not to give them an alias.
        if mask.alias and mask.name in theirs.named:
            wanted.append(Mask(names.here(world, mask.name), mask.alias))
    for name in named:
        if (here := names.here(world, name)) != name and _gives_away(world, name, here):
            wanted.append(Mask(here, None))
    return [it for it in dict.fromkeys(wanted) if it not in world.masks and not is_worn(world, it)]


def _gives_away(world: World, taken: str, newcomer: str) -> bool:
    """Check whether the players would see a newcomer called Varis2, say, while the name Varis is a secret."""
    holder, found = world.ever_named(taken), world.ever_named(newcomer)
    return bool(holder and found and holder.name not in holder.public_names and newcomer in found.public_names)


def _names_given(happened: Iterable[events.Event]) -> Iterator[str]:
    for event in happened:
        if isinstance(event, events.Renamed | events.NameMasked):
            yield event.name
        elif isinstance(event, events.CharacterAdded) or (
            isinstance(event, events.SheetEdited) and "alias" in event.changed
        ):
            yield event.who
