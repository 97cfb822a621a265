"""A character's numbers over time, for charts."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from ledger import World
from ledger.engine.telling import Gist
from ledger.model import events
from ledger.model.description import Plot, Sample
from ledger.model.gametime import Seconds

_MARK_THE_CHART = (events.CharacterAdded, events.SheetEdited, events.LifeChanged)
_BEND_THE_CHART = (events.Died, events.MiracleWorked)


def shown_at(plot: Plot, samples: Sequence[Sample], at: Seconds) -> float:
    """Return a plot's value at a second between the first sample and the last, after all that happened in it."""
    index = bisect_right(samples, at, key=lambda each: each.at)
    last, coming = samples[index - 1], samples[min(index, len(samples) - 1)]
    share = (at - last.at) / (coming.at - last.at) if plot.smooth and coming.at > last.at else 0
    return plot.shown(last) + (plot.shown(coming) - plot.shown(last)) * share


class Trace:
    """One character's `samples`: one before and one after each change in their numbers."""

    __slots__ = ("samples",)

    def __init__(self) -> None:
        self.samples: list[Sample] = []

    def apply(self, world: World, event: events.CharacterEvent, gist: Gist) -> None:
        """Apply one of the character's events to the world, and take any samples that it calls for."""
        samples, reading = self.samples, gist.reading
        if samples and not (reading or isinstance(event, _MARK_THE_CHART)):
            world.evolve(event)
            return
        sample, character = world.game.display.sample, world.playing.get(event.who)
        before = character and sample(world, character, event.at)
        world.evolve(event)
        if not (character := world.playing.get(event.who) or world.ever_named(event.who)):
            return
        after = sample(world, character, event.at)
        # A reading without a number marks a change of rate, so the chart needs a point there.
        bends = (reading and reading.after is None) or isinstance(event, _BEND_THE_CHART)
        if not samples or before != after or bends:
            for each in (before, after):
                if each and not (samples and each == samples[-1]):
                    samples.append(each)


def trace(world: World, names: Sequence[str], happened: Iterable[events.Event]) -> list[Sample]:
    """Apply one character's events to `world`, and return their samples. `names` are all that they have had."""
    traced = Trace()
    for event in happened:
        if isinstance(event, events.CharacterEvent) and event.who in names:
            traced.apply(world, event, world.game.gist(event))
    return traced.samples
