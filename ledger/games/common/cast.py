"""The handlers that rename, hide, reveal, retire, bring back and blame characters."""

from ledger.engine.scene import Scene
from ledger.errors import Invalid, Refused
from ledger.games.common import lapsing
from ledger.games.common.game import common
from ledger.model import commands, events, limits, names
from ledger.model.commands.base import Inflicted
from ledger.model.commands.fields import patient_of

common.rulebook.rule(
    "G9",
    "Foes",
    """The players see none of an NPC's numbers, and learn nothing of a hidden one until it is revealed. Heroes and
    their allies are on the side party, and any other NPC is on the side that its sheet names, or else on npcs. A medic
    who is implied, or who attends, helps only their own side.""",
)


@common.play.decides(commands.Retire)
def retire(scene: Scene, command: commands.Retire) -> None:
    if not command.names:
        raise Invalid("name at least one character to retire")
    for name in dict.fromkeys(command.names):
        scene.record(events.Retired(scene.now, "G7", scene.in_story(name).name))


@common.play.decides(commands.Return)
def bring_back(scene: Scene, command: commands.Return) -> None:
    character = scene.anyone(command.name)
    if character.retired_at is None:
        raise Refused(f"{character.name} has not retired")
    require_room(scene, 0 if character.death else 1)
    scene.record(events.Returned(scene.now, "G7", character.name, scene.now - character.retired_at))
    if not character.death:
        scene.game.vitality.fit(scene, scene.take(character.name))
        lapsing.on_return(scene, scene.take(character.name))


def require_room(scene: Scene, more: int) -> None:
    if len(scene.world.playing) + more > limits.CHARACTERS_IN_PLAY:
        raise Refused(f"{limits.CHARACTERS_IN_PLAY:,} characters can be in play at once: `retire` some first")


@common.play.decides(commands.Rename)
def rename(scene: Scene, command: commands.Rename) -> None:
    character, name = scene.take_if_playing(scene.in_story(command.old)), command.new_name
    if name == character.name:
        raise Refused(f"{name} has that name already")
    if len(character.former_names) >= limits.RENAMINGS:
        raise Refused(f"a character can be renamed {limits.RENAMINGS} times at the most")
    if names.fold(name) not in map(names.fold, character.names):
        require_free(scene, name, {names.fold(each): each for each in scene.world.playing}, "choose another name")
    scene.record(events.Renamed(scene.now, "G1", character.name, name))


@common.play.decides(commands.Reveal)
def reveal(scene: Scene, command: commands.Reveal) -> None:
    if name := scene.world.masked_stray(command.name):
        scene.record(events.NameUnmasked(scene.now, "G9", name))
        return
    character = scene.take_if_playing(scene.anyone(command.name))
    if not character.sheet.hidden:
        raise Refused(f"{character.name} is not hidden")
    scene.record(events.Revealed(scene.now, "G9", character.name))


@common.play.decides(commands.Hide)
def hide(scene: Scene, command: commands.Hide) -> None:
    character = scene.take_if_playing(scene.in_story(command.name))
    if character.sheet.hidden or not character.sheet.npc:
        raise Refused(f"{character.name} is {'hidden already' if character.sheet.npc else 'not an NPC'}")
    scene.record(events.Hidden(scene.now, "G9", character.name, origin=scene.entry))


@common.play.preludes.append
def _blame(scene: Scene, command: commands.Command) -> None:
    """Record who is behind a hazard or an affliction, whose own events have no field for it."""
    if isinstance(command, Inflicted) and command.by:
        victim = scene.patient(patient_of(command) or "")
        scene.record(events.Blamed(scene.now, "G9", victim.name, command.by, origin=scene.entry))


def require_free(scene: Scene, name: str, playing: dict[str, str], advice: str, if_in_play: str = "") -> None:
    """Raise `Refused` if a name is invalid or has ever been used, so that a name always means one character.

    `playing` maps the folded name of each living character to their name.
    """
    if not 0 < len(name) <= limits.NAME_LENGTH or name.startswith("-") or not name.strip("."):
        raise Invalid(f"name: {name!r} must have 1 to {limits.NAME_LENGTH} characters, no leading dash, not only dots")
    key = names.fold(name)
    if key in names.GROUPS and not scene.again:  # an old campaign may have such a character
        raise Refused(f"`{key}` is the name of a group, {names.GROUPS[key]}: choose another name")
    for each in () if scene.again else scene.world.playing.values():
        if each.sheet.side == key or (each.sheet.alias and names.fold(each.sheet.alias) == key):
            what = "the name of a side" if each.sheet.side == key else f"{each.name}'s alias"
            raise Refused(f"{name} is {what}: choose another name")
    if gone := scene.world.departure(key):
        raise Refused(f"there is already a character named {gone.name} (dead or retired): {advice}")
    if taken := playing.get(key):
        raise Refused(f"there is already a character named {taken}: {advice}{if_in_play}")
    if now := scene.world.renamed.get(key):
        raise Refused(f"{name} is what {now} was called, and the story still uses it: {advice}")
