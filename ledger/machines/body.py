"""The machines for bleeding, tourniquets, infection and life."""

from typing import NamedTuple

from ledger.machines.machine import Move, StateMachine

BLEEDING = StateMachine(
    "bleeding",
    ["none", "capillary", "venous", "arterial"],
    [
        # A location bleeds at its worst kind.
        Move("open-capillary", "none capillary", "capillary"),
        Move("open-capillary", "venous", "venous"),
        Move("open-capillary", "arterial", "arterial"),
        Move("open-venous", "none capillary venous", "venous"),
        Move("open-venous", "arterial", "arterial"),
        Move("open-arterial", "none capillary venous arterial", "arterial"),
        Move("clotting", "capillary", "none"),
        Move("pressure", "venous", "none"),
        Move("cautery", "venous arterial", "none"),
        Move("tourniquet", "capillary venous arterial", "none"),
        Move("miracle", "capillary venous arterial", "none"),
    ],
    refusals={
        "pressure arterial": "has arterial bleeding, which pressure does not stop: it needs a tourniquet or cautery",
        "pressure capillary": "has only capillary bleeding, which clots by itself",
        "pressure": "is not bleeding",
        "cautery capillary": "has only capillary bleeding, which clots by itself",
        "cautery": "is not bleeding",
    },
)


class Site(NamedTuple):
    """What the tourniquet's guard sees."""

    kind: str
    bleeding: str


def _can_be_tied(site: Site) -> bool:
    return site.kind == "limb" and site.bleeding in ("venous", "arterial")


def _why_not_tied(site: Site) -> str:
    if site.kind != "limb":
        return "cannot take a tourniquet, which is only for a limb: bleeding there needs `cauterize`"
    return f"cannot take a tourniquet: it {'is not' if site.bleeding == 'none' else 'has only capillary'} bleeding"


TOURNIQUET = StateMachine(
    "tourniquet",
    ["none", "on", "overdue"],
    [
        Move("apply", "none on overdue", "on", _can_be_tied, "a limb, venous or arterial"),
        Move("adjust", "on overdue", "on"),
        Move("lapse", "on", "overdue"),
        Move("reprieve", "overdue", "on"),
        Move("remove", "on overdue", "none"),
    ],
    refusals={
        "apply": _why_not_tied,
        "adjust": "has no tourniquet on",
        "remove": "has no tourniquet on",
    },
)

INFECTION = StateMachine(
    "infection",
    ["clean", "infected"],
    [Move("infect", "clean infected", "infected"), Move("clear", "infected", "clean")],
    refusals={"clear": "is not infected"},
)

LIFE = StateMachine(
    "life",
    ["conscious", "unconscious", "dead"],
    [
        Move("faint", "conscious", "unconscious"),
        Move("wake", "unconscious", "conscious"),
        Move("die", "conscious unconscious", "dead"),
        Move("miracle", "dead unconscious", "unconscious"),
        Move("miracle", "conscious", "conscious"),
    ],
)
