"""Adding characters: their bodies, their sheets and their names."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, cast, get_args

from msgspec import Struct, structs

from ledger.engine.game import Game
from ledger.engine.scene import Scene
from ledger.errors import Invalid, Option, Refused, blaming
from ledger.games.common.cast import require_free, require_room
from ledger.games.common.game import common
from ledger.games.common.seating import seated
from ledger.model import commands, events, limits, names
from ledger.model.bodies import BODIES, DEFAULT_BODY, WHOLE_BODY, Kind
from ledger.model.progress import counted
from ledger.model.sheet import Sheet

common.rulebook.rule("G1", "Characters", "Each character has a sheet, and a body that is made of locations.")


def add(scene: Scene, command: commands.NewCharacter) -> None:
    """Handle a game's `add` command, which is that game's subclass of `NewCharacter`."""
    add_with(scene, command, new_sheet(scene.game, command))


def add_with(scene: Scene, command: commands.NewCharacter, sheet: Sheet) -> None:
    sheet = seated(scene, sheet, command, joining=True)
    if command.count is not None:
        join(scene, command.newcomers, sheet, "start from a higher number")
    elif command.first is not None:
        raise Invalid(Option("first"), " numbers the characters of ", Option("count"), ", so it needs that too")
    else:
        join(scene, command.newcomers, sheet, "choose another name", ", or change the sheet with `edit`")


def add_rows(
    scene: Scene, rows: Iterable[Any], newcomer: Callable[[Any, Any], Sheet], edit: Callable[[Any, Any, Any], None]
) -> None:
    """Handle a game's `add roster`. `newcomer` makes a row's sheet, and `edit` applies a row to a character in play."""
    seen: set[str] = set()
    for number, row in enumerate(counted("Adding", rows), 1):
        try:
            if names.fold(row.name) in seen:
                raise Invalid(f"{row.name} is listed twice")
            seen.add(names.fold(row.name))
            if (known := scene.world.ever_named(row.name)) is None:
                join(scene, [names.one_line(row.name)], seated(scene, newcomer(scene, row), row, joining=True), "")
            elif known.name in scene.world.playing:
                edit(scene, scene.take(known.name), row)
            else:
                scene.record(events.RosterRowSkipped(scene.now, "G7", known.name))
        except Refused as refusal:
            parts = (names.label(part.field) if isinstance(part, Option) else part for part in refusal.parts)
            raise refusal.reworded(f"row {row.row or number}, ", *parts) from None


def new_sheet(game: Game, given: Struct) -> Sheet:
    spec = getattr(given, "body", None)
    sheet = game.setup.sheet(read_body(spec) if spec else dict(DEFAULT_BODY)).filled(given)
    return structs.replace(sheet, npc=sheet.npc or sheet.mook or sheet.hidden)


def join(scene: Scene, newcomers: list[str], sheet: Sheet, advice: str, if_in_play: str = "") -> None:
    require_room(scene, len(newcomers))
    playing = {names.fold(name): name for name in scene.world.playing}
    for name in newcomers:
        with blaming("name"):
            require_free(scene, name, playing, advice, if_in_play)
            own = _own_alias(scene, sheet) if len(newcomers) > 1 else sheet
        scene.record(events.CharacterAdded(scene.now, "G1", name, own))


def _own_alias(scene: Scene, sheet: Sheet) -> Sheet:
    """Number the alias that a band shares, so that the players can tell them apart."""
    if not sheet.alias:
        return sheet
    taken = {each.sheet.alias for each in scene.world.playing.values()}
    return structs.replace(sheet, alias=next(it for n in count(1) if (it := f"{sheet.alias} {n}") not in taken))


@blaming("body")
def read_body(spec: str) -> dict[str, Kind]:
    if ":" not in spec and "," not in spec:
        return dict(BODIES[names.match_slug(spec, BODIES, "a ready-made body, or a list such as head:head,tail:limb")])
    body: dict[str, Kind] = {}
    for part in filter(str.strip, spec.split(",")):
        typed, _, kind = part.partition(":")
        location = names.slug(typed)
        if not location or not kind or "=" in location or len(location) > limits.NAME_LENGTH:
            raise Invalid(f"body: {part.strip()!r} should be a short name and a kind, as in foreleg:limb")
        if location in body or location == WHOLE_BODY:
            raise Invalid(f"body: {location!r} is {'listed twice' if location in body else 'kept for the whole body'}")
        body[location] = cast(Kind, names.match_slug(kind, get_args(Kind), "a kind of location, in body"))
    if not 0 < len(body) <= limits.LOCATIONS:
        raise Invalid(f"body: list from 1 to {limits.LOCATIONS} locations")
    return body
