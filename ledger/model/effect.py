"""Effects: what someone has put on a character for a time."""

from typing import Literal, TypeAlias

from msgspec import Struct

from ledger.model import names
from ledger.model.fight import Edge
from ledger.model.gametime import Seconds

# A `state` of the game's or an `affliction` lasts while any giver's effect does, and a `label` is only shown.
# Whoever holds effects has a `hold`, which is named after the game's state for that, if it has one.
EffectKind: TypeAlias = Literal["state", "affliction", "label", "hold"]


class TurnEnd(Struct, frozen=True, gc=False, omit_defaults=True):
    """An end at one `edge` of a character's turn: the first to begin `after` so many of the fight's turns.

    With `at`, the turn must also be at that second or later.
    """

    edge: Edge
    whose: str
    after: int
    at: Seconds | None = None


class Effect(Struct, frozen=True, gc=False, omit_defaults=True):
    """One giver's effect. It ends on the clock at `until`, or at a `turn`, or with neither only when it is ended.

    Characters are named as they were when it was given.
    """

    name: str
    kind: EffectKind
    by: str | None
    since: Seconds
    origin: int
    until: Seconds | None = None
    turn: TurnEnd | None = None
    held: bool = False
    secret: bool = False

    @property
    def key(self) -> tuple[str, str, str | None]:
        return names.slug(self.name), self.kind, self.by

    @property
    def gives(self) -> tuple[str, str]:
        """What it puts on its bearer. Effects that give the same act as one."""
        return names.slug(self.name), "state" if self.kind == "hold" else self.kind

    @property
    def ends_at(self) -> Seconds | None:
        """The second at which it ends, or from which its turn ends it."""
        return self.turn.at if self.turn else self.until

    @property
    def is_timed(self) -> bool:
        return self.until is not None or self.turn is not None


class OwnTurn(Struct, frozen=True, gc=False):
    """Where a character stands in the round, for a forecast that plays their turns without the rest of the order."""

    state: Literal["waiting", "acting", "done"]
    since: Seconds
    until: None = None

    @property
    def key(self) -> str:
        return "own turn"
