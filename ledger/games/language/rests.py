"""A file's named rests, and those among them that come only once in some time."""

from collections.abc import Iterator
from functools import partial

from msgspec import structs

from ledger.engine.game import NamedRest
from ledger.engine.machine import RESTED, Due, Phase
from ledger.games.language.play import Book, Character, Frame, Game, HouseRules, Run, Scene, Trigger, World
from ledger.games.language.sheets import worked_out_for_all
from ledger.model import commands, names
from ledger.model.gametime import Seconds, duration_in_words, format_duration


def named_rests(book: Book) -> dict[str, NamedRest]:
    rests = {name: NamedRest(partial(worked_out_for_all, length)) for name, length in book.rests.items()}
    for name, state in book.states_after_rests.items():
        rests[name] = rests[name]._replace(last_had=partial(_last_had, state), longest=partial(_longest, book, state))
    return rests


def _last_had(state: str, world: World, character: Character) -> Seconds | None:
    """Return the second of a character's last rest, if it is too recent for another."""
    held = character.held(None, state)
    # One who goes on resting has another each time that the state's timer fires, and stays in the state.
    return world.clock - (world.clock - held.since) % held.timers[0] if held else None


def _longest(book: Book, state: str, rules: HouseRules) -> Seconds:
    return 2 * worked_out_for_all(book.states[state].timers[0].length, rules)


def register(game: Game, book: Book) -> None:
    def who_has_had_none(scene: Scene, character: Character) -> Iterator[Due]:
        """Once a `rest` has lasted for a named rest's usual length, tell of each of the party who has not had that."""
        if isinstance(scene.span, commands.Rest) and character.sheet.watched and not scene.resumed:
            for name in (it for it in book.states_after_rests if (it, character.name) not in scene.last_fired):
                at = scene.began_at + game.setup.rests[name].length(scene.rules)
                yield Due(at, partial(_tell_if_missed, book, scene, character, name))

    if book.states_after_rests:
        game.play.timed(Phase.MEDIC)(who_has_had_none)


def _tell_if_missed(book: Book, scene: Scene, character: Character, name: str) -> None:
    scene.last_fired[name, character.name] = scene.now
    last = _last_had(book.states_after_rests[name], scene.world, character)
    if last is None or last <= scene.began_at:
        run, why = Run(scene, book, character, RESTED), _why_missed(book, scene, character, name, last)
        told = f"{{who}} has no {names.plain(name)} rest yet: {why}"
        run.say(run.frame(book.definition.rests[name].rule), told, {})


def _why_missed(book: Book, scene: Scene, character: Character, name: str, last: Seconds | None) -> str:
    count, needed = character.rest.at(scene.now), book.rests[name](Frame(character, scene.rules, scene.now))
    if last is not None:
        return f"their last was {duration_in_words(scene.now - last)} ago"
    if not book.can_rest(character):
        return "they cannot rest as they are"
    if not character.rest.rate:
        return "they are not resting"
    if count < needed:
        return f"they have rested for {format_duration(count)}, and need {format_duration(needed)}"
    return "they cannot have one as they are"


def run_on_through_death(run: Run, frozen: Seconds) -> None:
    """Count the seconds for which a revived character was dead as time since their last rest."""
    now = run.scene.now
    for held in filter(None, (run.who.held(None, state) for state in run.book.states_after_rests.values())):
        if (now - held.since) % held.timers[0] + frozen >= held.timers[0]:
            run.leave(held, Trigger.LEAVE)
        elif frozen:
            run.restate(structs.replace(held, since=held.since - frozen), Trigger.RESTATE)
