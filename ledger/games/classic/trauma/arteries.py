"""T5: the suggested remedies for arterial bleeding: cautery, and applying, adjusting and removing a tourniquet."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.engine.remedies import Aftercare, Remedy
from ledger.games.classic import commands
from ledger.games.classic.character import Location
from ledger.games.classic.game import Case, classic
from ledger.games.classic.patients import places
from ledger.games.classic.trauma.tourniquets import LEFT_ON, tied
from ledger.games.common.medics import medics_remedy
from ledger.model.gametime import Seconds

_MOST_ADJUSTMENTS = 8


@classic.care.remedy(rank=2)
def _untying(case: Case) -> Iterator[Remedy]:
    if needless := [limb for limb in tied(case.patient) if limb.bleeding != "arterial"]:
        name = case.patient.name
        pressed = [commands.Pressure(name, limb.name) for limb in needless if limb.bleeding == "venous"]
        untied = [commands.RemoveTourniquet(name, limb.name) for limb in needless]
        text = f"{'pressure, and ' if pressed else ''}taking the tourniquet off the {places(needless)}"
        yield Remedy("untie", text, (*pressed, *untied), (LEFT_ON,))


@classic.care.remedy(rank=5)
def _cautery(case: Case) -> Iterator[Remedy]:
    if (arteries := _arteries(case)) and (medic := case.medic):
        name = case.patient.name
        burnt = [commands.Cauterize(name, at.name, medic.name) for at in arteries]
        untied = [commands.RemoveTourniquet(name, at.name) for at in arteries if at.tourniquet != "none"]
        found = medics_remedy(
            case, medic, "cautery", f"cautery of the {places(arteries)}", [*burnt, *untied], "blood-loss"
        )
        if untied:
            found = replace(found, text=f"{found.text} in place of the tourniquet", against=("blood-loss", LEFT_ON))
        yield replace(found, replaces_stopgaps=True)


@classic.care.remedy(rank=6)
def _tying(case: Case) -> Iterator[Remedy]:
    limbs = [at for at in _arteries(case) if at.kind == "limb" and at.tourniquet == "none"]
    if limbs and (medic := case.medic):
        given = (commands.ApplyTourniquet(case.patient.name, limb.name, medic.name) for limb in limbs)
        found = medics_remedy(
            case, medic, "tourniquet", f"a tourniquet put on the {places(limbs)}", given, "blood-loss"
        )
        yield replace(found, leaves=LEFT_ON, aftercare=_looking_after(case, limbs, medic.name))


@classic.care.remedy(rank=7)
def _adjusting(case: Case) -> Iterator[Remedy]:
    if (limbs := tied(case.patient)) and (medic := case.medic):
        given = (commands.AdjustTourniquet(case.patient.name, limb.name, medic.name) for limb in limbs)
        found = medics_remedy(case, medic, "adjust", f"the tourniquet on the {places(limbs)} adjusted", given, LEFT_ON)
        overdue = any(limb.tourniquet == "overdue" for limb in limbs)
        aftercare = _looking_after(case, limbs, medic.name)
        yield replace(found, leaves=LEFT_ON, routine=True, timely=overdue, aftercare=aftercare)


def _arteries(case: Case) -> list[Location]:
    return [at for at in case.patient.locations.values() if at.bleeding == "arterial"]


def _looking_after(case: Case, limbs: list[Location], medic: str) -> Aftercare:
    """Return a tourniquet's aftercare: as few adjustments as are safe, then removal once the artery has closed."""
    name, now, rules = case.patient.name, case.world.clock, case.world.rules
    period = max(1, rules.tourniquet_death - min(rules.tourniquet_interval, rules.tourniquet_death // 4))
    tied_since = {at.name: None if at.tourniquet == "none" else max(at.applied_at, at.bled_at) for at in limbs}

    def aftercare(death: Seconds, present: Seconds) -> Iterator[tuple[Seconds, commands.Command]]:
        for limb, since in tied_since.items():
            closes = (now if since is None else since) + rules.tourniquet_closes
            # The search for missed chances may delay a new tourniquet until the moment of death, so remove it
            # only when the artery would have closed even then.
            off = min(present, max(closes, death + rules.tourniquet_closes if since is None else death))
            for at in range(now + period, off, period)[:_MOST_ADJUSTMENTS]:
                yield at, commands.AdjustTourniquet(name, limb, medic)
            if closes <= present:
                yield off, commands.RemoveTourniquet(name, limb)

    return aftercare
