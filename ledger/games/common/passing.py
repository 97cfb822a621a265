"""The running of a span of time (`wait`, `rest` or `turn`): who is active in it, and which medics attend."""

from collections.abc import Iterator

from ledger.engine.clock import Clock
from ledger.engine.scene import Scene
from ledger.errors import Refused
from ledger.games.common.medics import medic_named
from ledger.games.common.order import end_fight
from ledger.model import commands
from ledger.model.character import Character
from ledger.model.commands.spans import length


def let_pass(scene: Scene, span: commands.Span) -> Iterator[None]:
    """Return an iterator that runs the clock through a span, yielding after each second in which something was due."""

    def is_active(character: Character) -> bool:
        if character.name in span.moved:
            return True
        if character.life != "conscious":
            return span.travel
        return character.name in span.except_ if isinstance(span, commands.Rest) else character.activity == "active"

    return Clock(scene, scene.everyone()).run(scene.now + length(span), is_active)


def prepare(scene: Scene, span: commands.Span) -> tuple[str, ...]:
    """End any fight, validate the characters that a span's options name, and set its attending medics (rule L9).

    An option that does not fit raises `Refused`. When the span is replayed, such options are ignored and returned.
    One medic must be able at the start; the others may recover later. A later part of a split span skips that check.
    """
    end_fight(scene)
    scene.span = span
    anyone_able = any((found := scene.world.named(name)) and found.is_medic for name in span.attending)
    excepted = span.except_ if isinstance(span, commands.Rest) else ()
    ignored = []
    for option, named in {"--moved": span.moved, "--except": excepted, "--medic": span.attending}.items():
        for name in dict.fromkeys(named):
            try:
                if option != "--medic":
                    scene.in_story(name)
                elif scene.resumed:
                    scene.attending.append(scene.patient(name))
                else:
                    scene.attending.append(medic_named(scene, name, able=not anyone_able))
            except Refused:
                if not scene.again:
                    raise
                ignored.append(f"{option} {name}")
    return tuple(ignored)
