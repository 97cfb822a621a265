"""The world during one pass over the story, for all who read that pass."""

from collections.abc import Callable

from ledger import Passage, Reader
from ledger.engine.telling import Gist
from ledger.model import events, names


class Playback:
    """Follows steps that come one after another in the story, from the position `first` on.

    `world` is as the latest step has left it, and `gists` has the gist of each of that step's events.
    """

    def __init__(self, reader: Reader, first: int) -> None:
        self._reader, self._gist = reader, reader.game.gist
        self.world = reader.state(position=max(1, first - 1))  # step 1 is harmless to apply twice
        self.gists: list[Gist] = []
        self._retired: list[str] = []  # in the latest step

    def follow(self, passage: Passage, apply: Callable[[events.Event, Gist], object] | None = None) -> None:
        """Apply a step to the world. One who must see between its events gives an `apply` that evolves the world."""
        happened = passage.step.events
        self.gists = list(map(self._gist, happened))
        while self._retired:  # or a long story would hold them all
            self.world.departed.pop(names.fold(self._retired.pop()), None)
        for event in happened:
            if type(event) is events.Returned:
                self.include(event.who, passage)
            elif type(event) is events.Retired:
                self._retired.append(event.who)
        if apply is None:
            self.world.fold(happened)
        else:
            for event, gist in zip(happened, self.gists, strict=True):
                apply(event, gist)

    def include(self, name: str, passage: Passage) -> None:
        """Make sure that the world has a character before this step. It lacks those who have retired."""
        if not self.world.ever_named(name):
            retired = self._reader.character(name, position=passage.position - 1)
            self.world.playing[retired.name] = retired
            self.world.depart(retired.name, retired.retired_at)
