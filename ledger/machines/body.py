"""The machines for bleeding, tourniquets, infection and life."""

from typing import get_args

from msgspec import Struct

from ledger.machines.machine import StateMachine, Transition
from ledger.values.facts import Bleeding, Infection, Life, Tourniquet

BLEEDING: StateMachine[Bleeding] = StateMachine(
    "bleeding",
    get_args(Bleeding),
    [
        # A location bleeds at its worst kind.
        Transition("open-capillary", "none capillary", "capillary"),
        Transition("open-capillary", "venous", "venous"),
        Transition("open-capillary", "arterial", "arterial"),
        Transition("open-venous", "none capillary venous", "venous"),
        Transition("open-venous", "arterial", "arterial"),
        Transition("open-arterial", "none capillary venous arterial", "arterial"),
        Transition("clotting", "capillary", "none"),
        Transition("pressure", "venous", "none"),
        Transition("cautery", "venous arterial", "none"),
        Transition("tourniquet", "capillary venous arterial", "none"),
        Transition("healing", "capillary venous arterial", "none"),
        Transition("miracle", "capillary venous arterial", "none"),
    ],
    refusals={
        "pressure arterial": "has arterial bleeding, which pressure does not stop: it needs a tourniquet or cautery",
        "pressure capillary": "has only capillary bleeding, which clots by itself",
        "pressure": "is not bleeding",
        "cautery capillary": "has only capillary bleeding, which clots by itself",
        "cautery": "is not bleeding",
    },
)


class Site(Struct, frozen=True):
    """What the tourniquet's guard sees."""

    kind: str
    bleeding: str


def _can_be_tied(site: Site) -> bool:
    return site.kind == "limb" and site.bleeding in ("venous", "arterial")


def _why_not_tied(site: Site) -> str:
    if site.kind != "limb":
        return "cannot take a tourniquet, which is only for a limb: bleeding there needs `cauterize`"
    return f"cannot take a tourniquet: it {'is not' if site.bleeding == 'none' else 'has only capillary'} bleeding"


TOURNIQUET: StateMachine[Tourniquet] = StateMachine(
    "tourniquet",
    get_args(Tourniquet),
    [
        Transition("apply", "none on overdue", "on", _can_be_tied, "a limb, venous or arterial"),
        Transition("adjust", "on overdue", "on"),
        Transition("lapse", "on", "overdue"),
        Transition("reprieve", "overdue", "on"),
        Transition("remove", "on overdue", "none"),
    ],
    refusals={
        "apply": _why_not_tied,
        "adjust": "has no tourniquet on",
        "remove": "has no tourniquet on",
    },
)

INFECTION: StateMachine[Infection] = StateMachine(
    "infection",
    get_args(Infection),
    [Transition("infect", "clean infected", "infected"), Transition("clear", "infected", "clean")],
    refusals={"clear": "is not infected"},
)

LIFE: StateMachine[Life] = StateMachine(
    "life",
    get_args(Life),
    [
        Transition("faint", "conscious", "unconscious"),
        Transition("wake", "unconscious", "conscious"),
        Transition("die", "conscious unconscious", "dead"),
        Transition("miracle", "dead unconscious", "unconscious"),
        Transition("miracle", "conscious", "conscious"),
    ],
)
