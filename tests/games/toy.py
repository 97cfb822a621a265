"""A game of one pool and one action: each fright costs some nerve, and whoever has none left dies."""

from typing import Annotated

from ledger.engine.game import Setup
from ledger.engine.machine import Phase
from ledger.engine.telling import Gist, Reading
from ledger.games.catalog import install
from ledger.games.common import common, death, description, joining
from ledger.model import character, commands, events, sheet, words
from ledger.model.commands.base import Name, Positive, Word, argument, option
from ledger.model.description import Gauge


class Sheet(sheet.Sheet, frozen=True):
    nerve: int = 0


class Character(character.Character):
    lost: int = 0
    last_fright: int = 0
    hurt = property(lambda self: self.lost > 0)


class Add(commands.NewCharacter, frozen=True, tag="add"):
    example = "add Ann --nerve 5"
    nerve: Annotated[Positive, option("How much fright they can take.")] = 5


class Scare(commands.Command, frozen=True, tag="scare"):
    example = "scare Ann 2 --by Ghost"
    name: Name
    fright: Annotated[Positive, argument("The nerve that it costs.")]
    by: Annotated[Word, option("Who does it.", role="line")] = "something"


class Scared(events.CharacterEvent, frozen=True, tag="scared"):
    lost: int
    by: str


class Display(description.PlainDisplay):
    def describe(self, world, who):
        left, most = who.sheet.nerve - who.lost, who.sheet.nerve
        return super().describe(world, who, [Gauge("nerve", left, most, f"nerve {left}/{most}")], ["scare"])


toy = install(common.extended("toy", Setup(Sheet, Character)))
toy.display = Display()
toy.rulebook.rule("N1", "Nerve", "Each fright costs nerve. Whoever has none left dies.", leads_to=("fright",))
toy.play.decides(Add)(joining.add)
toy.words.tells(Scared, "harm", "party")(lambda it, _: words.opening(f"{it.by} scares {it.who}: {it.lost} nerve gone."))
toy.words.sums_up(Scared)(
    lambda it, voice: Gist(reading=Reading("nerve", it.lost), harms=True, attack=True, onset="a scare")
)


@toy.play.decides(Scare)
def scare(scene, command):
    who = scene.patient(command.name)
    scene.record(Scared(scene.now, "N1", who.name, who.lost + command.fright, command.by, origin=scene.entry))


@toy.replay.applies(Scared)
def scared(world, event):
    who = world.playing[event.who]
    who.lost, who.last_fright = event.lost, event.origin


@toy.play.timed(Phase.DEATH, threat=True)
def out_of_nerve(scene, who):
    if who.lost >= who.sheet.nerve:
        yield death.death_at(scene.now, scene, who, "fright", "N1", [who.last_fright])
