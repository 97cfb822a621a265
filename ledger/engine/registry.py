"""How a rule takes part in play. It registers functions here, and the engine calls them without knowing their names."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from ledger.commands import Command
from ledger.commands.base import Role
from ledger.commands.fields import name_of
from ledger.engine.scene import Scene
from ledger.state import Character, World
from ledger.values.gametime import Seconds
from ledger.values.registries import registry

LAST = 100  # the rank of whatever does not state one


class Due(NamedTuple):
    """When a timed rule next acts on a character, and what it does then. `rank` takes the place of its timer's."""

    at: Seconds
    act: Callable[[], None]
    rank: int | None = None


Timer: TypeAlias = Callable[[Scene, Character], Iterable[Due]]
Pacer: TypeAlias = Callable[[Scene, Character, bool], None]
Resolver: TypeAlias = Callable[[World, Any, str], str | None]
_Handler = TypeVar("_Handler", bound=Callable[[Scene, Any], None])


class Timed(NamedTuple):
    phase: int
    rank: int
    timer: Timer
    threat: bool


COMMANDS: dict[str, type[Command]] = registry({})
HANDLERS: dict[type[Command], Callable[[Scene, Any], None]] = registry({})
RESOLVERS: dict[Role, Resolver] = registry({})
TIMED: list[Timed] = registry([])
PACERS: list[tuple[int, Pacer]] = registry([])
CONSEQUENCES: list[Callable[[Scene, Character], None]] = registry([])
HARMED_BY_ACTIVITY: list[Callable[[Character], object]] = registry([])


def add_command(kind: type[Command]) -> None:
    if COMMANDS.setdefault(name_of(kind), kind) is not kind:
        raise ValueError(f"there is already a command named `{name_of(kind)}`")


def decides(*kinds: type[Command]) -> Callable[[_Handler], _Handler]:
    """The function that decides these commands: it records events in the scene, or raises `Refused`."""

    def register(handler: _Handler) -> _Handler:
        for kind in kinds:
            add_command(kind)
            if HANDLERS.setdefault(kind, handler) is not handler:
                raise ValueError(f"`{name_of(kind)}` is decided by another rule already")
        return handler

    return register


def resolves(role: Role) -> Callable[[Resolver], Resolver]:
    """The function that spells out a field of this role, given the world, what was typed, and the patient's name."""

    def register(resolver: Resolver) -> Resolver:
        RESOLVERS[role] = resolver
        return resolver

    return register


def timed(phase: int, *, rank: int = LAST, threat: bool = False) -> Callable[[Timer], Timer]:
    """A function that yields what is `Due` to a character. It changes nothing itself.

    Within one second the lower `phase` acts first, and for one character the lower `rank`. A `threat` can bring a death
    nearer, and so keeps a forecast going.
    """

    def register(timer: Timer) -> Timer:
        TIMED.append(Timed(phase, rank, timer, threat))
        # The order of events must not depend on the order of imports.
        TIMED.sort(key=lambda each: (each.phase, each.rank, each.timer.__qualname__))
        return timer

    return register


def paces(*, rank: int) -> Callable[[Pacer], Pacer]:
    """A function that starts or pauses a running count before time passes. It is told who is active."""

    def register(pacer: Pacer) -> Pacer:
        PACERS.append((rank, pacer))
        PACERS.sort(key=lambda each: each[0])
        return pacer

    return register


def consequence(draw: Callable[[Scene, Character], None]) -> Callable[[Scene, Character], None]:
    """A function to call after anything has happened to a character."""
    CONSEQUENCES.append(draw)
    return draw


def draw_consequences(scene: Scene, character: Character) -> None:
    for draw in CONSEQUENCES:
        draw(scene, character)
