"""H6: cold."""

from ledger.engine.rulebook import Cause
from ledger.games.classic import events
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.hazards.exposure import Exposure, expose
from ledger.games.classic.stages import Rung, staged

COLD = staged(
    "cold",
    "H6",
    [
        Rung("blood-drawn-inward", "pale and shivering, as the blood leaves the skin"),
        Rung("seepage", "puffy skin through which fluid seeps", leaks=True),
        Rung("anoxia", "the skin and the flesh under it are starved of air", leaks=True),
        Rung("organs-cooling", "the blood runs cold and every organ slows", leaks=True, deadly=True),
    ],
    kills_after="cold_death",
)
classic.rulebook.can_kill(Cause(COLD.name, rests_on=("H6.cold",)))


class Cold(Exposure, frozen=True, tag="hazard cold"):
    """Set a character's stage of cold, from 1 to 4."""

    example = "hazard cold Feldman 1 --every 2h"


@classic.play.decides(Cold)
def cold(scene: Scene, command: Cold) -> None:
    expose(scene, command, COLD)


@classic.rulebook.relied_on("H6.cold", "venous_death")
def _seeped(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.StageSet) and event.condition == COLD.name and died.cause == "blood-loss"
