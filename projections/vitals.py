"""A character's numbers over time, for charts."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from ledger import World
from ledger.model import events
from ledger.model.description import Plot, Sample
from ledger.model.gametime import Seconds

_MARK_THE_CHART = (events.CharacterAdded, events.SheetEdited, events.LifeChanged)


def shown_at(plot: Plot, samples: Sequence[Sample], at: Seconds) -> float:
    """Return a plot's value at a second between the first sample and the last, after all that happened in it."""
    index = bisect_right(samples, at, key=lambda each: each.at)
    last, coming = samples[index - 1], samples[min(index, len(samples) - 1)]
    share = (at - last.at) / (coming.at - last.at) if plot.smooth and coming.at > last.at else 0
    return plot.shown(last) + (plot.shown(coming) - plot.shown(last)) * share


def trace(world: World, names: Sequence[str], happened: Iterable[events.Event]) -> Iterator[Sample]:
    """Apply one character's events to `world`, and yield a sample before and after each change in their numbers.

    `names` are all the names that the character has had.
    """
    last: Sample | None = None
    character, sample = world.playing.get(world.name_now(names[0])), world.game.display.sample
    for event in happened:
        if not (isinstance(event, events.CharacterEvent) and event.who in names):
            continue
        reading = world.game.gist(event).reading
        if last and not (reading or isinstance(event, _MARK_THE_CHART)):
            world.evolve(event)
            continue
        before = character and sample(world, character, event.at)
        world.evolve(event)
        name = world.name_now(event.who)
        character = world.playing.get(name) or world.character(name)
        after = sample(world, character, event.at)
        # A reading without a number marks a change of rate, so the chart needs a point there.
        bends = (reading and reading.after is None) or isinstance(event, events.Died | events.MiracleWorked)
        if last is None or before != after or bends:
            for each in (before, after):
                if each and each != last:
                    yield (last := each)
