"""A fight: the order of turns, and how far it has got."""

from typing import Literal, Self, TypeAlias

from msgspec import Struct, structs

Edge: TypeAlias = Literal["start", "end"]  # of a turn


class Place(Struct, frozen=True, gc=False):
    """A character's place in the order. `nth` counts the numbers that the fight has been given, and breaks ties."""

    name: str
    number: int
    nth: int

    @property
    def rank(self) -> tuple[int, int]:
        """The key that sorts places into the order."""
        return -self.number, self.nth


class Fight(Struct, frozen=True, gc=False, omit_defaults=True):
    """The `order`, the `round`, and whose `turn` it is. Round 0 is before the first turn."""

    title: str | None = None
    order: tuple[Place, ...] = ()
    round: int = 0
    turn: str | None = None
    reached: tuple[int, int] | None = None  # the rank of the place at which the latest turn of this round began
    had_a_turn: tuple[str, ...] = ()  # in this round
    turns: int = 0  # how many have begun in the whole fight
    numbers: int = 0  # how many have been given

    def place_of(self, name: str) -> Place | None:
        return next((place for place in self.order if place.name == name), None)

    @property
    def to_come(self) -> list[str]:
        """Those whose place is still to come in this round, in order. The dead are among them."""
        later = (it for it in self.order if self.reached is None or it.rank > self.reached)
        return [place.name for place in later if place.name not in self.had_a_turn]

    def with_place(self, name: str, number: int) -> Self:
        if (old := self.place_of(name)) and old.number == number:
            return self
        order = [*(it for it in self.order if it.name != name), Place(name, number, self.numbers)]
        return structs.replace(self, order=tuple(sorted(order, key=lambda it: it.rank)), numbers=self.numbers + 1)

    def without(self, name: str) -> Self:
        order = tuple(place for place in self.order if place.name != name)
        return structs.replace(self, order=order, turn=None if self.turn == name else self.turn)

    def renamed(self, old: str, new: str) -> Self:
        return structs.replace(
            self,
            order=tuple(structs.replace(it, name=new) if it.name == old else it for it in self.order),
            turn=new if self.turn == old else self.turn,
            had_a_turn=tuple(new if name == old else name for name in self.had_a_turn),
        )
