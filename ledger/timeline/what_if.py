"""Dry runs of commands and corrections in memory, using the same code as real writes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from copy import copy
from itertools import takewhile, tee

from msgspec import structs

from ledger.engine.decide import decide, decide_again
from ledger.engine.dice import Cup, FreshCup, LoadedCup, Pick, with_other_dice
from ledger.engine.entries import Stamp, Step
from ledger.engine.world import World
from ledger.errors import MissingPlugin, Refused
from ledger.model import limits
from ledger.model.commands import Command, Next
from ledger.model.commands.corrections import Correction, Insert
from ledger.timeline.revise import revise
from ledger.timeline.slices import sliced

_UNWRITTEN = limits.ENTRY - 1_000  # numbers that no entry has
_STRIDE = 8  # steps for each character in play, between the worlds that are kept


class WhatIf:
    """The story from one entry on, for dry runs. Steps are read from the file lazily, and cached in memory."""

    def __init__(self, world: World, steps: Iterator[Step], next_entry: int) -> None:
        self.world = world
        self.next_entry = next_entry
        (self._steps,) = tee(steps, 1)
        self._next: tuple[list[Step], WhatIf] | None = None  # its first few steps, and the story after them

    def story(
        self,
        corrections: Sequence[Correction] = (),
        *,
        cup: Cup | None = None,
        replay: int | None = None,
        in_parts: bool = False,
    ) -> Iterator[Step]:
        """Yield the steps after `world`, with the corrections applied in order by the same code as real ones.

        Nothing is written. A correction that would be refused raises `Refused` when the story reaches it. `cup` rolls
        for the inserted care. With a `replay` number, dice that were never thrown fall otherwise than they would.
        With `in_parts`, a span that the last correction amends, giving its duration, is yielded a part at a time.
        """
        steps, world = copy(self._steps), self.world if replay is None else with_other_dice(self.world, replay)
        for number, correction in enumerate(corrections, self.next_entry):
            its_cup = cup if isinstance(correction, Insert) and not isinstance(correction.new, Next) else None
            steps = revise(
                world, steps, correction, number, Stamp(), its_cup, in_parts=in_parts and correction is corrections[-1]
            )
        return steps

    def past(self, is_left_alone: Callable[[Step], bool]) -> "WhatIf":
        """Return this story from a later step on, having skipped only steps that a trial leaves alone.

        The worlds on the way are kept, so that many trials need not each apply the same beginning.
        """
        story = self
        while (ahead := story._next or story._stride(is_left_alone)) and all(map(is_left_alone, ahead[0])):
            story = ahead[1]
        return story

    def _stride(self, is_left_alone: Callable[[Step], bool]) -> "tuple[list[Step], WhatIf] | None":
        steps, taken, open_spans = copy(self._steps), list[Step](), set[int]()
        for step in takewhile(is_left_alone, steps):
            taken.append(step)
            (open_spans.add if step.cut else open_spans.discard)(step.entry)
            if len(taken) >= _STRIDE * max(1, len(self.world.playing)) and not open_spans:
                later = WhatIf(self.world.copy(), steps, self.next_entry)
                later.world.fold(event for each in taken for event in each.events)
                self._next = taken, later
                break
        return self._next

    def about(self, names: Collection[str]) -> "WhatIf":
        """Return a `WhatIf` for only these characters. Its story raises `TooNarrow` if anyone else acts on them."""
        return WhatIf(*sliced(self.world, copy(self._steps), names), self.next_entry)

    def afresh(self, replay: int) -> Iterator[Step]:
        """Yield the steps replayed with every die rolled anew. The same `replay` number gives the same rolls."""
        world, cup = with_other_dice(self.world, replay), FreshCup()
        for step in copy(self._steps):
            try:
                _, happened, world = decide_again(world, step.command, step.entry, cup, resumed=step.offset > 0)
            except MissingPlugin:
                raise
            except Refused:
                happened = ()
            yield structs.replace(step, events=happened)


def world_after(world: World, commands: Iterable[Command], plain: Pick = max) -> World:
    """Return the world as it would be if these commands were run now, and their checks went well. Raises `Refused`.

    Other dice show their highest, or with `min` their lowest.
    """
    for number, command in enumerate(commands, _UNWRITTEN):
        world = decide(world, command, number, LoadedCup(max, plain)).world
    return world
