"""Rule G13: the command `effect`, which puts something on a character for a time."""

from collections.abc import Collection
from contextlib import suppress

from msgspec import structs

from ledger.engine.labels import meaning_of
from ledger.engine.scene import Scene
from ledger.errors import Invalid, Option, Refused, Unaffected, blaming
from ledger.games.common import lapsing
from ledger.games.common.afflictions import begin_affliction, saves_against
from ledger.games.common.game import common
from ledger.games.common.lapsing import RULE
from ledger.model import commands, limits, names
from ledger.model.character import Character
from ledger.model.effect import Effect, EffectKind, TurnEnd
from ledger.model.gametime import Seconds
from ledger.model.house_rules.readers import NONE

common.rulebook.rule(
    RULE,
    "Effects",
    """An effect is one of the game's states, an affliction or a label, which someone puts on a character. Each giver's
    runs by itself, and a state lasts while any does, but acts only once. It ends on the clock, at the start or the end
    of someone's turn, by cure, or with its bearer's death. One that is held also ends when its giver is incapacitated,
    dies, or holds another.""",
    rulings={
        "lasts": """One that lasts a time, and was given during someone's turn, ends at the start of that one's first
        turn once the time is up.""",
        "no-turn": """One that waits for the turn of someone with no place in a fight ends a turn's length ({turn})
        after it was given.""",
        "order": "At the start of a turn, effects end before the game's timers run. At its end, they end after them.",
        "moved": """Holding ends with the last effect that is held. If that ended by its bearer's death, holding goes on
        for as long as the effect would have, since such a spell can be moved.""",
    },
    roll="How long it lasts",
)
common.play.suggestions["effect"] = lambda rules: rules.afflictions
common.play.resolvers["effect"] = lambda world, typed, patient: typed and names.one_line(typed)


@common.play.decides(commands.GiveEffect)
def give(scene: Scene, command: commands.GiveEffect) -> None:
    bearer, (name, kind) = scene.patient(command.name), meaning_of(scene.world, command)
    if command.lasts and command.until:
        raise Invalid("give ", Option("lasts"), " or ", Option("until"), ", but not both")
    if command.part_of and not command.held:
        raise Invalid(Option("part_of"), " joins an effect to one that is held, so it needs ", Option("held"))
    if len(bearer.effects) >= limits.EFFECTS:
        raise Refused(f"{bearer.name} can have {limits.EFFECTS} effects at the most: `cure` some first")
    if kind == "state":
        scene.game.giving.admit(scene, bearer, name)
    whole = _take_hold(scene, command) if command.held else None
    if not (kind == "affliction" and saves_against(scene, bearer, name, command, secret=command.secret)):
        until, turn = _end_of(scene, bearer, command, name, kind)
        if whole and until is None and turn is None:
            until, turn = whole.until, whole.turn
        effect = Effect(name, kind, command.by, scene.now, scene.entry, until, turn, command.held, command.secret)
        _put_on(scene, bearer, effect)
    if command.held:
        lapsing.let_go_if_idle(scene, command.by)


def _end_of(
    scene: Scene, bearer: Character, command: commands.GiveEffect, name: str, kind: EffectKind
) -> tuple[Seconds | None, TurnEnd | None]:
    """Return when a new effect ends: at a second of the clock, or on a turn, or neither."""
    fight = scene.world.fight
    if command.until:
        edge, _, named = command.until.partition(":")
        whose = scene.anyone(named).name if named else bearer.name
        if fight and fight.place_of(whose):
            return None, TurnEnd("start" if edge == "start" else "end", whose, fight.turns)
        return scene.now + scene.rules.turn, None
    typed = command.lasts or (scene.rules.afflictions[name].lasts if kind == "affliction" else None)
    seconds = scene.timer_length(bearer, typed, RULE, f"how long the {names.plain(name)} lasts")
    if seconds is None and kind == "state":
        seconds = scene.game.giving.usual_time(scene, bearer, name)
    if seconds and fight and fight.turn:
        return None, TurnEnd("start", fight.turn, fight.turns, scene.now + seconds)
    return scene.now + seconds if seconds else None, None


def _put_on(scene: Scene, bearer: Character, effect: Effect) -> None:
    if effect.kind == "affliction":
        _adopt_affliction(scene, bearer, effect)
    same = (it for it in bearer.effects if it.key[:2] == effect.key[:2])
    earlier = [it for it in same if lapsing.is_from(scene.world, it, effect.by)]
    lapsing.begin(scene, bearer, effect)
    for old in earlier:  # still there only if its giver has been renamed since
        lapsing.end(scene, bearer.name, old, "replaced")
    if effect.kind == "affliction":
        begin_affliction(scene, bearer, effect.name, None, by_an_effect=True)
    elif effect.kind != "label" and effect.name:
        scene.game.giving.follow(scene, bearer, effect.name, scene.entry)
    if not effect.held and any(old.held for old in earlier):
        lapsing.let_go_if_idle(scene, effect.by)
    scene.stir(bearer)
    if effect not in bearer.effects and not bearer.death:
        _refuse_as_fleeting(bearer, effect)


def _adopt_affliction(scene: Scene, bearer: Character, effect: Effect) -> None:
    """Make an affliction that `afflict` gave into nobody's effect, so that it keeps its own end beside a new one."""
    if effect.by and not any(it.gives == effect.gives for it in bearer.effects):
        for held in lapsing.afflicted_by(bearer, effect.name):
            lapsing.begin(scene, bearer, Effect(held.name, "affliction", None, held.since, held.origin, held.until))


def _refuse_as_fleeting(bearer: Character, effect: Effect) -> None:
    state = names.plain(effect.name)
    if effect.kind == "hold":
        raise Refused(f"{bearer.name} cannot be {state} as they now are, so they can hold no effect", field="held")
    raise Unaffected(f"{state} would end at once for {bearer.name}, as they now are", reveals=[bearer.name])


def _take_hold(scene: Scene, command: commands.GiveEffect) -> Effect | None:
    """Have the giver hold what this command gives. Return the effect that it is part of, or end all that they held."""
    if not (command.by and scene.world.named(command.by)):
        raise Refused("only a character can hold an effect: name one with ", Option("by"))
    with blaming("by"):
        giver = scene.patient(command.by)
    if giver.incapacitated:
        raise Refused(f"{giver.name} is incapacitated, and can hold no effect", field="by")
    hold = Effect(scene.game.giving.holding or "", "hold", giver.name, scene.now, scene.entry, secret=command.secret)
    held = lapsing.held_by(scene.world, giver.name)
    part_of = names.slug(command.part_of or "")
    if whole := next((it for _, it in held if it.gives[0] == part_of), None):
        return whole
    if command.part_of and not held and (moved := lapsing.hold_of(giver)):  # its last bearer has died
        return moved
    # Each later target of one command is part of its own effect, which the earlier targets may have saved against.
    if command.part_of and part_of != names.slug(command.effect):
        others = dict.fromkeys(names.plain(it.name) for _, it in held if not it.secret)
        but = f", only {names.listing(list(others))}" if others else ""
        raise Refused(f"{giver.name} holds no {command.part_of}{but}", field="part_of")
    for effect in (it for it in giver.effects if it.gives == hold.gives):
        lapsing.drop(scene, giver, effect, "replaced")
    lapsing.release(scene, held)
    if hold.name:
        try:
            scene.game.giving.admit(scene, giver, hold.name)
        except Unaffected as refusal:  # which would only skip this target
            raise Refused(*refusal.parts, field="by", reveals=refusal.reveals) from None
    _put_on(scene, giver, hold)
    return None


def fit_to_new_game(scene: Scene, bearer: Character, was_open: Collection[str]) -> None:
    """Turn each label that a new game has a state for into that state, and so too for holding."""
    giving = scene.game.giving
    for old in bearer.effects:
        name = giving.holding or "" if old.kind == "hold" else old.gives[0]
        is_now_a_state = old.kind == "label" and name in giving.open_states and name not in was_open
        if old in bearer.effects and (is_now_a_state or (old.kind == "hold" and name and not old.name)):
            lapsing.drop(scene, bearer, old, "replaced")
            with suppress(Unaffected):
                giving.admit(scene, bearer, name)
                new = structs.replace(old, name=name, kind="state" if is_now_a_state else "hold")
                lapsing.begin(scene, bearer, new)
                giving.follow(scene, bearer, name, old.origin)
            if old.kind == "hold" and not lapsing.hold_of(bearer):
                lapsing.release(scene, lapsing.held_by(scene.world, bearer.name))


def cure(scene: Scene, command: commands.Cure) -> bool:
    """End the effects that a `cure` names. Return whether that leaves nothing for the game's own rule to do."""
    patient, giver = scene.patient(command.name), command.given_by
    named = [it for it in patient.effects if it.gives[0] == command.condition and not command.location]
    given = [it for it in named if giver is None or lapsing.is_from(scene.world, it, None if giver == NONE else giver)]
    if giver and not given:
        raise Refused(f"{patient.name} has no {names.plain(command.condition)} from {giver}")
    for effect in given:
        lapsing.end(scene, patient.name, effect, "cure")
    is_left = patient.having(command.condition) or scene.game.giving.is_in(patient, command.condition)
    return bool(given) and bool(giver or patient.death or not is_left)
