"""T6: bruises, swellings and broken bones."""

from ledger.engine.declarations import rule
from ledger.engine.scene import Scene
from ledger.rules.conditions import ailment, begin
from ledger.state import Character, Location
from ledger.values.facts import Ailment

BRUISE = ailment(Ailment("bruise", "T6", "blood pools in vivid colours under the skin", lasts="wound"))
EDEMA = ailment(Ailment("edema", "T6", "swollen and stiff", lasts="swelling", dx=-1, adjective="swollen"))
FRACTURE = ailment(Ailment("fracture", "T6", "the bone is broken", lasts="wound"))
BANDS = ((8, FRACTURE), (5, EDEMA), (1, BRUISE))
RIBS_OVER, MOST_RIBS = 6, 24

rule(
    "T6",
    "Clubs",
    "A blunt blow bruises, swells or breaks. Each swollen wound costs its own point of DX.",
    rulings={
        "ribs": "No more than 24 ribs can be broken.",
        "fracture": """A fracture, with its ribs, lasts as long as its wound. In the head or abdomen it is only written
        down.""",
        "swelling": "A swelling that has gone down does not come back.",
        "dx": "DX can go below 0.",
    },
    table=[
        ("points", "effect"),
        ("1-4", "a bruise, as long as the wound"),
        ("5-7", "edema: DX -1 until the wound is down to 3 points"),
        ("8 or more", "a fracture: a limb is useless; a chest has points - 6 ribs broken"),
    ],
)


def club(scene: Scene, victim: Character, location: Location, points: int) -> None:
    kind = next(kind for least, kind in BANDS if points >= least)
    ribs = points - RIBS_OVER if kind is FRACTURE and location.kind == "chest" else 0
    useless = kind is FRACTURE and location.kind == "limb"
    begin(scene, victim, kind, location, ribs=min(ribs, MOST_RIBS), detail="the limb is useless" if useless else "")


def broken_ribs(character: Character) -> int:
    return min(MOST_RIBS, sum(held.ribs for held in character.conditions))
