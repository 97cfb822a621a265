"""G1 to G3: sheets, bodies and the scale between hits and ST."""

from msgspec import structs

from ledger.errors import Invalid, Option, Refused, revealing
from ledger.games.classic import commands, events
from ledger.games.classic.character import Character
from ledger.games.classic.game import Scene, classic
from ledger.games.classic.general.locations import hit_table
from ledger.games.classic.medical.severity import WOUND, reassess
from ledger.games.classic.trauma.bleeding import BLEEDING
from ledger.games.classic.values import TALENTS
from ledger.games.common.joining import add, add_rows, new_sheet, read_body
from ledger.games.common.seating import edit_alias_of_the_departed, seated
from ledger.model.sheet import Sheet as SharedSheet

classic.rulebook.rule(
    "G1",
    "The sheet decides which rules apply",
    """Give a character base hits, ST, or both. Base hits switch on severity and strain (L1, L2, L7, L8); ST switches on
    the T and H rules; everybody heals by L3 to L6. Without ST, the type of a hit is written down and does nothing.
    DX, MA, armour and a medic skill are optional. A character with that skill counts as a medic (a Physicker, in
    The Fantasy Trip) while not incapacitated, and may be their own patient.""",
    rulings={
        "hazards": """A hazard reaches a sheet with no ST too. Damage to the whole body lands in the chest, or else the
        first location. There is no loss of fluid, night check or massive blow, and a save needs a number to save
        under.""",
        "talents": f"""In a stat block or an actor that is read as a roster, the talent Physicker is a medic skill of
        {TALENTS["Physicker"]}, and Master Physicker of {TALENTS["Master Physicker"]}.""",
    },
    instead=True,
)
classic.rulebook.rule(
    "G2",
    "Bodies",
    """Unless its sheet lists others, a body has a head, a chest, an abdomen, two arms and two legs. A quadruped has
    forelegs and hindlegs in the place of those limbs, a serpent a tail, and the winged two wings besides. Any other
    creature names its own locations, and says of each whether it is a head, a chest, an abdomen or a limb.""",
    rulings={
        "rolled": """A hit with no location rolls one by the table ({hit_locations:key}). A body with other locations
        has an even chance of each, in the order of its sheet.""",
    },
    table=hit_table,
    roll="The location",
)
classic.rulebook.rule(
    "G3",
    "Scale",
    "The two sources count damage on different scales, and neither says how to join them.",
    rulings={
        "points": """The T and H rules divide damage by the sheet's hits per point (1 unless stated), round up, and call
        that points.""",
        "scale": """A sheet with any base hits above its ST has to state the scale, because at 1 a minor wound could
        kill. Twice the largest base hits over ST, rounded up, is suggested.""",
        "whole-body": "Damage to the whole body is kept and healed in points.",
    },
)


classic.play.decides(commands.Add)(add)


@classic.play.decides(commands.Edit)
def edit(scene: Scene, command: commands.Edit) -> None:
    if edit_alias_of_the_departed(scene, command):
        return
    character = scene.patient(command.name)
    if command == commands.Edit(command.name):
        raise Invalid("say what to change, such as ", Option("st"), " or ", Option("hits"))
    _edit(scene, character, command)


@classic.play.decides(commands.AddRoster)
def add_roster(scene: Scene, command: commands.AddRoster) -> None:
    add_rows(scene, command.rows, _newcomer, _edit_by_row)


def _newcomer(scene: Scene, row: commands.RosterRow) -> SharedSheet:
    _require_npc(sheet := new_sheet(scene.game, row), row)
    return sheet


def _edit_by_row(scene: Scene, known: Character, row: commands.RosterRow) -> None:
    if row.body and read_body(row.body) != known.sheet.body:
        raise Refused(f"body: {known.name}'s locations cannot be changed")
    _edit(scene, known, row)


def _edit(scene: Scene, character: Character, given: commands.Edit | commands.RosterRow) -> None:
    old = character.sheet
    with revealing(character.name):
        new = old.filled(given)
    _require_npc(new, given)
    mook = new.mook and given.npc is not False
    new = structs.replace(new, mook=mook, npc=new.npc or mook or new.hidden, hidden=old.hidden)  # `reveal` sets hidden
    new = seated(scene, new, given, joining=False)
    changed = tuple(field for field in ("body", *new.phrases()) if getattr(old, field) != getattr(new, field))
    scene.record(events.SheetEdited(scene.now, "G1", character.name, new, changed, origin=scene.entry))
    reassess(scene, character)
    for location in character.locations.values():
        if new.bloodless and location.bleeding != "none":
            BLEEDING.fire(scene, character, location, "healing", "G1")


def _require_npc(sheet: SharedSheet, given: commands.Edit | commands.RosterRow) -> None:
    if given.npc is False and (sheet.hidden or getattr(given, "mook", False)):
        raise Refused(f"{given.name} is {'hidden' if sheet.hidden else 'a mook'}, and so must be an NPC")


@classic.rulebook.relied_on("G3.points")
def _scaled(event: events.Event, died: events.Died) -> bool:
    in_points = isinstance(event, events.Hit) and event.points not in (None, event.damage - event.before)
    return in_points and died.cause != WOUND
