"""Moving a character to another campaign: the file that carries them, and their arrival."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct, structs

from ledger.engine.codec import as_read_back
from ledger.engine.scene import Scene
from ledger.engine.world import World
from ledger.errors import Invalid, Refused
from ledger.games.common import lapsing
from ledger.games.common.game import common
from ledger.games.common.joining import join
from ledger.model import commands, events
from ledger.model.character import Character

_VERSION = 1


class _Mark(Struct):
    wound_ledger_sheet: int


class _Carried(_Mark):
    """A character's state at the second `clock`. `check` is a hash of the rest, since the rules trust a state."""

    game: str
    clock: int
    character: dict[str, Any]
    check: str = ""

    def checksum(self) -> str:
        return sha256(msgspec.json.encode([self.game, self.clock, self.character], order="sorted")).hexdigest()


def sheet_of(world: World, character: Character) -> bytes:
    """Return the file that carries a character, with their wounds and running timers."""
    if character.death:
        raise Refused(f"{character.name} is dead, and cannot move to another campaign")
    clock = character.own_time(world.clock)
    bare = structs.replace(
        character.without_traces(clock + 1),
        deaths=(),
        retired_at=None,
        former_names=(),
        secret_names=(),
        last_seen=None,
        in_order=False,
        effects=tuple(  # the order of turns stays behind
            structs.replace(it, until=lapsing.clock_end(it, world.rules.turn), turn=None) for it in character.effects
        ),
    )
    carried = _Carried(_VERSION, world.game.name, clock, as_read_back(bare))
    return msgspec.json.format(msgspec.json.encode(structs.replace(carried, check=carried.checksum()))) + b"\n"


def is_a_sheet(data: bytes) -> bool:
    return b'"wound_ledger_sheet"' in data


@common.play.decides(commands.Arrive)
def arrive(scene: Scene, command: commands.Arrive) -> None:
    carried = _read(command.sheet)
    if carried.game != scene.game.name:
        raise Refused(f"that character is from a campaign of {carried.game}, and this one plays {scene.game.name}")
    try:
        character = scene.game.codec.convert(carried.character, scene.game.setup.character)
    except msgspec.ValidationError as error:
        raise Invalid(f"that sheet does not fit this campaign's {carried.game}: {error}") from None
    name = command.name or character.name
    scene.command = structs.replace(command, name=name)
    character.postpone(scene.now - carried.clock)
    character.blame_on(scene.entry)
    character.joined_at = scene.now
    join(scene, [name], character.sheet, "give them another, as in `add NAME --from FILE`")
    scene.record(events.Arrived(scene.now, "G1", name, as_read_back(character), origin=scene.entry))
    scene.game.vitality.fit(scene, arrived := scene.take(name))
    # A held effect joins two characters, and the other has stayed behind.
    lapsing.release(scene, [(name, it) for it in arrived.effects if it.held or it.kind == "hold"])


def _read(text: str) -> _Carried:
    with suppress(msgspec.DecodeError, RecursionError):
        if msgspec.json.decode(text, type=_Mark).wound_ledger_sheet > _VERSION:
            raise Invalid("that sheet is from a later Wound Ledger: upgrade this one", field="sheet")
        if (carried := msgspec.json.decode(text, type=_Carried)).check == carried.checksum():
            return carried
    raise Invalid("that sheet has been changed or cut short: export it again, and `edit` afterwards", field="sheet")
