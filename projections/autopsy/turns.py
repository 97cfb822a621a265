"""Where an event stands in a fight: its round, and whose turn it is."""

from typing import NamedTuple

from ledger import World
from ledger.model import events
from ledger.model.gametime import Seconds
from projections.narration import Narrator


class PointInFight(NamedTuple):
    """A point in a `round`, which began at the second `began`. It `is_over` once the clock has moved on."""

    round: int
    whose: str | None
    began: Seconds
    is_over: bool = False

    @classmethod
    def at(cls, world: World) -> "PointInFight | None":
        return cls(world.fight.round, world.fight.turn, world.clock) if world.fight and world.fight.round else None

    @classmethod
    def after(cls, turn: "PointInFight | None", event: events.Event) -> "PointInFight | None":
        if isinstance(event, events.RoundBegan):
            return cls(event.round, None, event.at)
        if turn is None or isinstance(event, events.FightEnded):
            return None
        if isinstance(event, events.TurnBegan):
            return turn._replace(whose=event.who)
        has_left = isinstance(event, events.LeftOrder) and event.who == turn.whose
        is_over = event.at > turn.began
        return turn._replace(whose=None, is_over=is_over) if is_over or has_left else turn

    def holder(self, narrator: Narrator) -> str | None:
        return narrator.called(self.whose) if self.whose and narrator.sees_in_order(self.whose) else None

    def heading(self, narrator: Narrator) -> str:
        whose = self.holder(narrator)
        return f"Round {self.round}" + (", its end" if self.is_over else f", {whose}'s turn" if whose else "")

    def in_words(self, narrator: Narrator, patient: str) -> str:
        """Say it to follow a verb, as in `in round 3, on Orc's turn`."""
        if self.is_over:
            return f"as round {self.round} ended"
        whose = self.holder(narrator)
        return f"in round {self.round}" + (
            ", on their own turn" if whose == patient else f", on {whose}'s turn" * bool(whose)
        )
