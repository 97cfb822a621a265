"""Stand-ins: copies of characters that keep their state, and lose their name, their entries and the date.

A forecast is played by a stand-in, so it cannot depend on anything that is missing from the key it is remembered by.
"""

from collections.abc import Hashable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import structs

from ledger.engine.focus import EVERYTHING, Focus
from ledger.engine.own_turns import without_the_order
from ledger.engine.world import CharacterT, RulesT, World
from ledger.model.character import Character
from ledger.model.effect import Effect
from ledger.model.facts import Count
from ledger.model.gametime import Seconds

EPOCH: Seconds = 2**40  # every stand-in's present, late enough that no moment of its past is negative
STAND_IN = "stand-in"  # the name of every one
_Character = TypeVar("_Character", bound=Character)
_encode = msgspec.json.Encoder().encode


class StandIn(NamedTuple, Generic[CharacterT, RulesT]):
    """A `character` alone in a `world`, whose clock is `ahead` of the real one.

    Stand-ins with the same `state` have the same future. It is None in a game whose forecasts cannot be shared.
    """

    world: World[CharacterT, RulesT]
    character: CharacterT
    ahead: Seconds
    state: Hashable | None


def stand_in(
    world: World[_Character, RulesT], character: _Character, focus: Focus[_Character] = EVERYTHING
) -> StandIn[_Character, RulesT]:
    world, character = without_the_order(world, character)
    if not world.game.play.undated:
        return StandIn(world.only(character.name), character, 0, None)
    twin, numbers = focus.pared(character).copy(), dict[int, int]()
    twin.effects = _from_nobody(twin.effects, world.clock)
    if not world.game.play.with_turn_timers:
        twin.in_order, twin.left_order = False, 0
    twin.postpone(EPOCH - world.clock)
    twin.renumber(lambda entry: numbers.setdefault(entry, len(numbers) + 1))
    twin = nameless(twin.without_traces(EPOCH))
    if not (twin.rest.value or twin.rest.rate):
        twin.rest = Count(since=EPOCH)
    alone = World(world.game, world.rules, clock=EPOCH, playing={twin.name: twin})
    return StandIn(alone, twin, EPOCH - world.clock, (world.game, _encode(world.rules), _encode(twin), focus))


def _from_nobody(effects: Iterable[Effect], now: Seconds) -> tuple[Effect, ...]:
    """Return one effect for each state or affliction that is given, with the latest of their ends."""
    latest: dict[tuple[str, str], Effect] = {}
    for it in sorted(effects, key=lambda it: (it.until is None, it.until)):
        if it.kind != "label" and it.name:
            kind: Any = it.gives[1]
            latest[it.gives] = Effect(it.name, kind, None, now - 1, it.origin, it.until)
    return tuple(latest[key] for key in sorted(latest))


def nameless(character: _Character, name: str = STAND_IN) -> _Character:
    """Return a shallow copy without the character's names, seat at the table and past, none of which a timer reads."""
    sheet = structs.replace(character.sheet, hidden=False, side=None, player=None, alias=None)
    past: dict[str, object] = {
        "deaths": (),
        "last_rolls": {},
        "former_names": (),
        "secret_names": (),
        "last_seen": None,
    }
    return structs.replace(character, name=name, sheet=sheet, order=0, joined_at=0, **past)


def states_of(world: World, names: Iterable[str]) -> dict[str, Hashable]:
    """Return a value for each of these characters in play, which is equal for those who share their forecasts."""
    return {name: stand_in(world, world.playing[name]).state or name for name in names}
