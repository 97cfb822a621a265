"""The second door through which a reader may run the rules: how the story would have gone, had it been corrected."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import tee

from ledger.corrections import Correction
from ledger.entries import Step
from ledger.revise import revise
from ledger.state import World


class WhatIf:
    """The story from one entry on, held in memory and read from the file only as far as it is asked for."""

    def __init__(self, world: World, steps: Iterator[Step], next_entry: int) -> None:
        self.world = world
        self.next_entry = next_entry
        (self._steps,) = tee(steps, 1)

    def story(self, corrections: Sequence[Correction] = ()) -> Iterator[Step]:
        """The steps after `world`, with the corrections made in order, by the same code that really makes them.

        Nothing is written. A correction that would be refused raises `Refused` when the story reaches it.
        """
        steps = copy(self._steps)
        for number, correction in enumerate(corrections, self.next_entry):
            steps = revise(self.world, steps, correction, number)
        return steps
