"""Random commands of every kind, weighted so that most are accepted and wounds run their course."""

from contextlib import suppress

import msgspec

from ledger import Refused
from ledger.model.gametime import format_moment

NAMES = ("Ann", "Ann", "Bob", "Cat", "Doc", "Orc")
LOCATIONS = ("head", "chest", "chest", "abdomen", "left-arm", "left-arm", "left-arm", "right-leg")
DURATIONS = ("5s", "40s", "3m", "10m", "30m", "61m", "2h", "8h", "24h", "30h", "3d", "8d")
HOUSE_RULES = (
    "dice=low", "dice=random", "rest_grace=10m", "head_dies_at_double=true", "natural_healing=3", "venous_death=7h",
    "blood_recovery=12.5", "tourniquet_interval=10m", "tourniquet_interval=45m", "tourniquet_closes=1h",
    "tourniquet_death=50m", "jab_check=total", "jab_check=current-st", "shock_interval=20m", "cpr_window=1m",
    "cold_death=5m", "narcosis_death=1h", "'start=1241-04-09 05:00'", "band_starts=3,6", "artery_drain=2.5%", "turn=6s",
    "severity_multiples=0.5,1.5,3,5", "shock_floor=-4", "shock_floor=-14", "infection_lasts=20h",
    "natural_healing_per=body", "activity_toll=0", "moving_interval=3m", "fracture_knits=2d", "useless_leg_costs=50%",
    "medic_table.50=5-9,2-6", "hit_locations=head:3,chest,left-arm:2",
)  # fmt: skip
AFFLICTIONS = tuple(
    " ".join(f"afflictions.{name}.{field}" for field in fields.split())
    for name, fields in [
        ("venom", "damage=1d2 every=10m lasts=1h dx=-2 save=4 ended_by=treat"),
        ("venom", "damage=1 every=1turn lasts=3turns"),
        ("fever", "damage=1 every=8h ma=-2 ended_by=rest signs=Shivers"),
        ("rot", "kills_after=30h ended_by=cure"),
        ("regeneration", "heals=1d2 every=30m"),
    ]
)
CAST = (
    "add Ann --st 14 --dx 12 --ma 10",
    "add Bob --hits 10,head=6",
    "add Cat --hits 12 --st 9 --hits-per-point 2 --armor 1 --medic-skill 45",
    "add Doc --st 20 --medic-skill 92 --kit doctor",
    "add Orc --st 11 --npc",
    f"house-rules {' '.join(AFFLICTIONS[1:])}",
)


def span(random, duration=None):
    options = ["", "", "", "--medic Doc", "--medic Cat --kit none", "--travel", f"--moved {random.choice(NAMES)}"]
    kind = random.choice(["wait", "wait", "rest", "rest", f"rest --except {random.choice(NAMES)}"])
    return f"{kind} {random.choice(options)} {duration or random.choice(DURATIONS)}"


def affliction(random):
    """A new definition for one of the names that are in use."""
    pick, name = random.choice, random.choice(["venom", "fever", "rot", "regeneration"])
    every, lasts = pick([("2turns", "2m"), ("7m", "9h"), ("5h", "3d")])
    course = f"{pick(['damage', 'heals'])}={pick([1, 2, '1d3'])} every={every} lasts={lasts}"
    others = ["save=3", "dx=-1", "ma=-3", "kills_after=2d", f"ended_by={pick(['treat', 'rest', 'rest,treat'])}"]
    fields = dict.fromkeys(" ".join(random.sample([course, course, *others], 3)).split())
    return " ".join([f"afflictions.{name}=none", *(f"afflictions.{name}.{field}" for field in fields)])


def story_line(random):
    pick = random.choice
    name, at, medic = pick(NAMES), pick(LOCATIONS), pick(["Doc", "Doc", "Cat"])
    damage = pick([0, 1, 3, 4, 5, 6, 7, 8, 8, 9, 11, 21, 31, "1d6", "2d6+1"])
    kind = pick(["cut", "cut", "cut", "club", "jab", "jab", "stun", "plain"])
    weighted = {
        f"hit {name} {at} {damage} --type {kind} --by Foe": 22,
        span(random): 20,
        span(random) + " --stop-before-death": 2,
        f"turn {pick([1, 2, 30])}": 2,
        f"treat {name} --medic {medic} {pick(['', '', '--kit none', '--roll 3'])}": 6,
        f"fight {name}={pick([3, 12, 'none'])} {medic}=7": 1,
        "next": 2,
        f"effect {name} Hex --by {medic} {pick(['--held', '--lasts 10s', '--until end'])}": 1,
        f"pressure {name} {at}": 2,
        f"cauterize {name} {at} --medic {medic}": 2,
        f"tourniquet apply {name} left-arm --medic {medic}": 5,
        f"tourniquet adjust {name} left-arm --medic {medic}": 2,
        f"tourniquet remove {name} left-arm": 1,
        f"stabilize {name} --medic {medic}": 2,
        f"cpr {name} --by {medic}": 1,
        f"graft {name} {at} --medic {medic}": 1,
        f"activity {name} {pick(['active', 'resting'])}": 1,
        f"infect {name} {at}": 1,
        f"heal {name} {pick([at, at, 'body'])} {pick([1, 4, 30])}": 3,
        f"cure {name} {pick(['infected', 'edema', 'fracture', 'cold', 'bacteremic-shock', 'third-degree-burn'])}": 2,
        f"kill {name}": 0.3,
        f"miracle {name}": 5,
        f"note hello --about {name}": 0.5,
        "session start": 1,
        f"retire {pick(['Orc', 'Eve'])}": 0.3,
        f"add Eve --st 8 {pick(['', '--mook', '--hidden'])}": 0.5,
        pick(["hide Orc", "reveal Orc", "return Eve", "return Orc"]): 1.5,
        f"{pick(['reveal Eve', 'rename Eve Eva', 'rename Eva Eve', 'rename Orc Orcus', 'hit Eve chest 5'])}": 2,
        f"hit {name} {damage} --weapon longbow {pick(['', '--location-roll 3'])}": 2,
        f"heal {name} {pick(['all', f'{at} 2d6 --close --by potion'])}": 1,
        f"{pick(['wait', 'rest'])} --until {pick(['07:00', '00:10'])} --medic Cat --medic Doc": 1,
        f"edit {name} {pick(['--st 12', '--st 25', '--berserk', '--armor 2', '--hits 8 --hits-per-point 3'])}": 1,
        f"house-rules {pick(HOUSE_RULES + AFFLICTIONS)}": 4,
        f"afflict {name} {pick(['venom', 'fever', 'rot', 'regeneration'])} {pick(['', '', at])} --save-under 12": 5,
        f"house-rules {affliction(random)}": 2,
        f"cure {name} {pick(['rot', 'fever'])}": 1,
        f"edit {name} {pick(['--supplies 2', '--bloodless', '--no-bloodless', '--size 2'])}": 1,
        f"hazard disease {name} respiratory": 0.5,
        f"hazard chemical {name} poison {damage} {pick(['', '--save-dice 3', '--location head'])}": 1,
        f"hazard electricity {name} {pick(['low', 'high'])} {damage} --in {at} --out left-leg": 1,
        f"hazard burn {name} {at} {damage}": 2,
        f"hazard frostbite {name} {at} {pick(['', '--terminal', '--damage 2'])}": 1,
        f"hazard {pick(['cold', 'bends', 'narcosis', 'decompression'])} {name} {pick([0, 2, 4, 7])} --every 2h": 2,
        f"hazard blast {name} chest {damage} {pick(['--open', '--enclosed'])}": 1,
        f"hazard radiation {name} beta {damage} --shield {pick(['none', 'armor'])}": 0.5,
    }
    return random.choices(list(weighted), list(weighted.values()))[0]


def correction_line(random, table):
    entry, moment = random.randint(2, table.campaign.newest()), format_moment(random.randint(0, table.clock))
    return random.choice(
        [
            f"amend {entry} {story_line(random)}",
            f"amend {entry} {span(random)}",
            f"insert {entry} {story_line(random)}",
            f"insert --time '{moment}' {story_line(random)}",
            f"retract {entry}",
        ]
    )


def attempt(table, line):
    """Whether the line was accepted."""
    with suppress(Refused):
        table.given(line)
        return True
    return False


def play(table, random, steps, corrections=0.0):
    """Seat the cast and play. Returns the lines that were accepted."""
    table.given(*CAST)
    played = []
    while len(played) < steps:
        line = story_line(random)
        if random.random() < corrections:
            line = random.choice([correction_line(random, table)] * 3 + ["undo", "undo 2", "redo"])
        if attempt(table, line):
            played.append(line)
    return played


def played_and_corrected(table, random, fresh_line, *, steps, corrections):
    """Play some lines and then correct them at random. Returns the lines that the story now has."""
    lines = []
    while len(lines) < steps:
        if attempt(table, line := fresh_line()):
            lines.append((table.receipt.entry, line))
    for _ in range(corrections):
        index, new, kind = random.randrange(len(lines)), fresh_line(), random.choice(["amend", "insert", "retract"])
        if attempt(table, f"{kind} {(entry := lines[index][0])} {new * (kind != 'retract')}"):
            added = {"amend": [(entry, new)], "insert": [lines[index], (table.receipt.entry, new)], "retract": []}
            lines[index : index + 1] = added[kind]
    return [line for _, line in lines]


def dump(world):
    """All of a world that can be compared."""
    return world.clock, world.session, world.rules, world.fight, world.cast()


def without_entry_numbers(world):
    """The state with each entry number blanked, for comparing stories that were numbered differently."""

    def blank(value, key=""):
        if key.endswith("origin") or key in ("wound", "entry"):
            return None
        if isinstance(value, msgspec.Struct):
            value = msgspec.structs.asdict(value)
        if key == "leaks" and isinstance(value, tuple):
            return round(sum(leak.spilled for leak in value), 6)
        if key in ("wounds", "body_wounds") and isinstance(value, dict):
            return list(value.values())
        if isinstance(value, dict):
            return {name: blank(each, name) for name, each in value.items()}
        return [blank(each) for each in value] if isinstance(value, list | tuple) else value

    return blank(dump(world))
