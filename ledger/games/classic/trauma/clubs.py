"""T6: bruises, swellings and broken bones."""

from ledger.games.classic.character import Character, Location
from ledger.games.classic.conditions import begin
from ledger.games.classic.game import Scene, ailment, classic
from ledger.games.classic.trauma import bands

BRUISE = ailment("bruise", "T6", "blood pools in vivid colours under the skin", lasts="wound")
EDEMA = ailment("edema", "T6", "swollen and stiff", lasts="swelling", dx=-1, adjective="swollen")
FRACTURE = ailment("fracture", "T6", "the bone is broken", lasts="wound", lasts_at_least="fracture_knits")
BANDS = (BRUISE, EDEMA, FRACTURE)
FEWEST_RIBS, MOST_RIBS = 2, 24

classic.rulebook.rule(
    "T6",
    "Clubs",
    "A blunt blow bruises, swells or breaks. Each swollen wound costs its own point of DX.",
    rulings={
        "ribs": "No more than 24 ribs can be broken.",
        "fracture": """A fracture, with its ribs, lasts as long as its wound, and no less than fracture_knits
        ({fracture_knits}). In the head or abdomen it is only written
        down.""",
        "swelling": "A swelling that has gone down does not come back.",
        "leg": """Each leg that is broken or lost takes {useless_leg_costs} of full MA (useless_leg_costs), rounded
        down.""",
        "dx": "DX can go below 0.",
    },
    table=lambda rules: zip(
        ("points", *bands.labels(rules)),
        (
            "effect",
            "a bruise, as long as the wound",
            f"edema: DX -1 until the wound is down to {bands.swelling_gone_at(rules)} points",
            f"a fracture: a limb is useless; a chest has points - {rules.band_starts[1] - FEWEST_RIBS} ribs broken",
        ),
        strict=True,
    ),
)


def club(scene: Scene, victim: Character, location: Location, points: int) -> None:
    kind, beyond = BANDS[bands.band(scene, victim, points)], points // victim.sheet.size - scene.rules.band_starts[1]
    ribs = FEWEST_RIBS + beyond if kind is FRACTURE and location.kind == "chest" else 0
    useless = kind is FRACTURE and location.kind == "limb"
    begin(scene, victim, kind, location, ribs=min(ribs, MOST_RIBS), detail="the limb is useless" if useless else "")


def broken_ribs(character: Character) -> int:
    return min(MOST_RIBS, sum(held.ribs for held in character.conditions))
