"""L9: an attending medic, who cares for their side automatically during `wait` or `rest`."""

from collections.abc import Iterator
from functools import partial

from ledger.engine.machine import Due
from ledger.engine.remedies import best_medic
from ledger.errors import Invalid, Option
from ledger.games.classic import commands, conditions
from ledger.games.classic.character import Character
from ledger.games.classic.game import Phase, Scene, classic
from ledger.games.classic.medical import rescue, treatment
from ledger.games.classic.trauma import shock, tourniquets
from ledger.games.classic.trauma.bleeding import BLEEDING
from ledger.games.classic.trauma.tourniquets import TOURNIQUET
from ledger.games.common.medics import attended
from ledger.games.common.spans import pass_time
from ledger.model.commands import Span

classic.rulebook.rule(
    "L9",
    "An attending medic",
    "Neither source says what a medic does hour by hour, so all of this rule is a ruling.",
    rulings={
        "who": """A medic named in wait or rest must be able when it starts, and then cares for their own side, in
        the order they were added, whenever able. This does not disturb the medic's own rest.""",
        "several": """Of several medics, one must be able at the start. At each moment the most skilled who is able
        acts. Of equals it is the first named, unless that is the patient.""",
        "order": """From the first second, and at need, the worst comes first. The medic restarts breath and heart, ties
        off or (outside a limb) cauterises spurting arteries, presses veins shut, stabilises, treats afflictions, gives
        first aid, and gives daily care the moment it falls due. Last, each tourniquet is eased on time, and removed
        once it has done its work.""",
        "tourniquets": "A vessel under a tourniquet is not open, and a capillary cut is no reason to leave one on.",
    },
)


@classic.play.decides(commands.Wait, commands.Rest, instead=True)
def _pass_time(scene: Scene, span: Span) -> None:
    if getattr(span, "kit", None) and not (span.attending or scene.again):
        raise Invalid(Option("kit"), " is the attending medic's kit, so it needs ", Option("medic"))
    pass_time(scene, span)


@classic.play.timed(Phase.MEDIC)
def rounds(scene: Scene, patient: Character) -> Iterator[Due]:
    """Yield the care that the patient needs, most urgent first. The clock calls this again after each step."""
    if not scene.attending:
        return
    if (
        medic := best_medic(scene.world, (it for it in scene.attending if it.sheet.team == patient.sheet.team), patient)
    ) is None:
        return
    kit = scene.span.kit if isinstance(scene.span, commands.Wait | commands.Rest) else None
    now, locations = scene.now, patient.locations.values()

    if stopped := rescue.stopped(patient):
        yield Due(now, partial(conditions.end, scene, patient, stopped, "cpr", helper=medic.name))
    for location in (location for location in locations if location.open_bleeding == "arterial"):
        if TOURNIQUET.allows(patient, location, "apply"):
            yield Due(now, partial(TOURNIQUET.fire, scene, patient, location, "apply", medic.name))
        else:
            yield Due(now, partial(BLEEDING.fire, scene, patient, location, "cautery", "T5", medic.name))
    for location in (location for location in locations if location.open_bleeding == "venous"):
        yield Due(now, partial(BLEEDING.fire, scene, patient, location, "pressure", "T3", medic.name))
    if patient.shock and not patient.stabilized:
        yield Due(now, partial(shock.steady, scene, patient, medic.name))
    if patient.ended_by("treat"):
        yield Due(now, partial(treatment.treat_afflictions, scene, patient, medic, kit))
    for location in sorted((location for location in locations if location.damage), key=lambda at: not at.fresh):
        if (at := treatment.ready_at(scene, patient, location)) is not None:
            yield Due(at, partial(treatment.give, scene, patient, location, medic, kit))
    for limb in tourniquets.tied(patient):
        at = limb.adjusted_at + scene.rules.tourniquet_interval
        yield Due(at, partial(TOURNIQUET.fire, scene, patient, limb, "adjust", medic.name))
    for limb in tourniquets.tied(patient):
        if not TOURNIQUET.allows(patient, limb, "apply"):
            yield Due(now, partial(TOURNIQUET.fire, scene, patient, limb, "remove", medic.name))


classic.care.better_spans.insert(0, attended)
