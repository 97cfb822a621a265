"""Rule G12, first part: the command `fight`, which keeps the order of turns."""

import re

from ledger.engine.scene import Scene
from ledger.errors import Invalid, Option, Refused, blaming
from ledger.games.common import lapsing
from ledger.games.common.game import common
from ledger.model import commands, events, limits
from ledger.model.commands.naming import split_pair
from ledger.model.house_rules.readers import NONE

RULE = "G12"
_NUMBER = re.compile(r"-?[0-9]{1,5}")

common.rulebook.rule(
    RULE,
    "Fights",
    """In a fight the highest number goes first, and of equal numbers the one that was given first. Everyone has one
    turn in a round, and the clock moves by {turn} as each round ends. The dead and the retired keep their places, but
    have no turn. Whoever's turn it is deals each blow, healing and effect that names nobody else, and is the medic if
    they can be. Wait and rest end a fight.""",
    rulings={
        "joining": "One who gets a place before that of the present turn first acts in the next round.",
        "no-place": """For one with no place in a fight, what a game does on their turn happens each time that {turn}
        has passed since its state began, or since they lost their place: first what is for the end of a turn, and
        then, after all that expires, what is for its start.""",
        "players": """With players_may set to play, a player gives blows, healing and effects as their own character,
        and ends their own turn. It is now {players_may}.""",
    },
    roll="Initiative",
)


@common.play.decides(commands.SetOrder)
def set_order(scene: Scene, command: commands.SetOrder) -> None:
    pairs = [(it, None) if scene.world.named(it) else split_pair(it) for it in command.order]
    if command.end and (pairs or command.title):
        raise Invalid(Option("end"), " ends the fight, so it takes no names and no title")
    if not (fight := scene.world.fight) and all(number == NONE for _, number in pairs):
        raise Refused(f"no fight is running: start one, as in `{commands.SetOrder.example}`")
    if command.end:
        end_fight(scene)
    elif not fight:
        scene.record(events.FightBegan(scene.now, RULE, command.title))
    elif command.title not in (None, fight.title):
        scene.record(events.FightNamed(scene.now, RULE, command.title or ""))
    for name, number in pairs:
        try:
            with blaming("order"):
                (_leave if number == NONE else _join)(scene, name, number)
        except Refused:
            if not scene.again:  # after a correction, the fight goes on without one who no longer fits
                raise


def _join(scene: Scene, name: str, typed: str | None) -> None:
    character, fight = scene.anyone(name), scene.world.fight
    assert fight
    place, roll = fight.place_of(character.name), None
    if not place and character.name not in scene.world.playing:
        raise Refused(f"{character.name} is {'dead' if character.death else 'retired'}, and cannot join a fight")
    character = scene.take_if_playing(character)
    if typed is not None:
        if not _NUMBER.fullmatch(typed) or abs(number := int(typed)) > limits.NUMBER:
            raise Invalid(
                f"give {character.name} a whole number or `none`, as in {character.name}=15, not {typed!r:.40}"
            )
    elif scene.game.play.initiative and character.name in scene.world.playing:
        number, roll = scene.game.play.initiative(scene, character)
    else:
        why = "" if scene.game.play.initiative else f", since {scene.game.name} has no formula for one"
        raise Refused(f"give {character.name} a number, as in {character.name}=15{why}")
    scene.record(events.Placed(scene.now, RULE, character.name, number, roll, origin=scene.entry))


def _leave(scene: Scene, name: str, typed: str | None) -> None:
    character = scene.take_if_playing(scene.anyone(name))
    if not (scene.world.fight and scene.world.fight.place_of(character.name)):
        raise Refused(f"{character.name} has no place in the order")
    scene.record(events.LeftOrder(scene.now, RULE, character.name))
    if character.name in scene.world.playing:
        scene.game.giving.leave_order(scene, character)
    lapsing.put_on_the_clock(scene)


def end_fight(scene: Scene) -> None:
    """End the fight, if one is running."""
    if (fight := scene.world.fight) is None:
        return
    fighters = [scene.take(place.name) for place in fight.order if place.name in scene.world.playing]
    scene.record(events.FightEnded(scene.now, RULE, fight.round))
    for character in fighters:
        scene.game.giving.leave_order(scene, character)
    lapsing.put_on_the_clock(scene)
