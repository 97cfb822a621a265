"""H6: cold."""

from ledger import events
from ledger.engine.declarations import Cause, can_kill, relied_on
from ledger.engine.registry import decides
from ledger.engine.scene import Scene
from ledger.rules.hazards.exposure import Exposure, expose
from ledger.rules.stages import Rung, staged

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
can_kill(Cause(COLD.name, rests_on=("H6.cold",)))


class Cold(Exposure, frozen=True, tag="hazard cold"):
    """Set a character's stage of cold, from 1 to 4."""

    example = "hazard cold Feldman 1 --every 2h"


@decides(Cold)
def cold(scene: Scene, command: Cold) -> None:
    expose(scene, command, COLD)


@relied_on("H6.cold", "venous_death")
def _seeped(event: events.Event, died: events.Died) -> bool:
    return isinstance(event, events.StageSet) and event.condition == COLD.name and died.cause == "blood-loss"
