"""G1 to G3: sheets, bodies and the scale between hits and ST."""

import re
from typing import get_args

from msgspec import structs

from ledger import commands, events
from ledger.engine.declarations import relied_on, rule
from ledger.engine.registry import decides
from ledger.engine.scene import Scene
from ledger.errors import Invalid, Refused, blaming
from ledger.rules.general.cast import require_free
from ledger.rules.general.locations import hit_table
from ledger.rules.medical import severity
from ledger.rules.trauma import bleeding
from ledger.state import Character
from ledger.values import limits, names
from ledger.values.facts import BODIES, DEFAULT_BODY, TALENTS, WHOLE_BODY, Kind, Sheet

_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
_PLAIN_FIELDS = tuple(field for field in Sheet.__struct_fields__ if field not in ("body", "hits", "armor"))

rule(
    "G1",
    "The sheet decides which rules apply",
    """Give a character base hits, ST, or both. Base hits switch on severity and strain (L1, L2, L7, L8); ST switches on
    the T and H rules; everybody heals by L3 to L6. Without ST, the type of a hit is written down and does nothing.
    DX, MA, armour and a medic skill are optional. A character with that skill counts as a medic (a Physicker, in
    The Fantasy Trip) while not incapacitated, and may be their own patient.""",
    rulings={
        "hazards": """A hazard reaches a sheet with no ST too. Damage to the whole body lands in the chest, or else the
        first location. There is no loss of fluid, night check or massive blow, and a save needs --save-under.""",
        "talents": f"""In a stat block or an actor that is read as a roster, the talent Physicker is a medic skill of
        {TALENTS["Physicker"]}, and Master Physicker of {TALENTS["Master Physicker"]}.""",
    },
)
rule(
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
rule(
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


@decides(commands.Add)
def add(scene: Scene, command: commands.Add) -> None:
    sheet = _new_sheet(command)
    if command.count is None:
        if command.first is not None:
            raise Invalid("--first numbers the characters of --count, so it needs --count")
        _join(scene, [command.name], sheet, "choose another name", ", or change the sheet with `edit`")
    else:
        numbers = range(first := command.first or 1, first + command.count)
        _join(scene, [f"{command.name}{n}" for n in numbers], sheet, "give a higher --first, or leave it out")


@decides(commands.Edit)
def edit(scene: Scene, command: commands.Edit) -> None:
    character = scene.patient(command.name)
    if command == commands.Edit(command.name):
        raise Invalid("say what to change, as in --st 12 or --hits head=10")
    _edit(scene, character, command)


@decides(commands.AddRoster)
def add_roster(scene: Scene, command: commands.AddRoster) -> None:
    seen: set[str] = set()
    for number, row in enumerate(command.rows, 1):
        try:
            if names.fold(row.name) in seen:
                raise Invalid(f"{row.name} is listed twice")
            seen.add(names.fold(row.name))
            _read_row(scene, row)
        except Refused as refusal:
            in_columns = re.sub(r"--([a-z-]+)", lambda flag: f"column {_heading(flag[1])}", str(refusal))
            raise type(refusal)(f"row {row.row or number}, {in_columns}") from None


def _heading(option: str) -> str:
    return option.upper() if option in ("st", "dx", "ma", "npc") else option.replace("-", " ").title()


def _read_row(scene: Scene, row: commands.RosterRow) -> None:
    known = scene.world.ever_named(row.name)
    if known is None:
        _join(scene, [names.one_line(row.name)], _new_sheet(row), "")
    elif known.name not in scene.world.playing:
        scene.record(events.RosterRowSkipped(scene.now, "G7", known.name))
    elif row.body and _body(row.body) != known.sheet.body:
        raise Refused(f"body: {known.name}'s locations cannot be changed")
    else:
        _edit(scene, scene.take(known.name), row)


def _join(scene: Scene, newcomers: list[str], sheet: Sheet, advice: str, if_in_play: str = "") -> None:
    if len(scene.world.playing) + len(newcomers) > limits.CHARACTERS_IN_PLAY:
        raise Refused(f"{limits.CHARACTERS_IN_PLAY:,} characters can be in play at once: `retire` some first")
    playing = {names.fold(name): name for name in scene.world.playing}
    for name in newcomers:
        with blaming("name"):
            require_free(scene, name, playing, advice, if_in_play)
        scene.record(events.CharacterAdded(scene.now, "G1", name, sheet))


def _edit(scene: Scene, character: Character, given: commands.Edit | commands.RosterRow) -> None:
    old = character.sheet
    new = structs.replace(_filled(old, given), hidden=old.hidden)  # only `reveal` changes that
    changed = tuple(field for field in Sheet.__struct_fields__ if getattr(old, field) != getattr(new, field))
    scene.record(events.SheetEdited(scene.now, "G1", character.name, new, changed, origin=scene.entry))
    severity.reassess(scene, character)
    for location in character.locations.values():
        if new.bloodless and location.bleeding != "none":
            bleeding.stop(scene, character, location, "healing", "G1")


def _new_sheet(given: commands.Add | commands.RosterRow) -> Sheet:
    return _filled(Sheet(_body(given.body) if given.body else dict(DEFAULT_BODY)), given)


def _filled(sheet: Sheet, given: commands.Add | commands.Edit | commands.RosterRow) -> Sheet:
    sheet = structs.replace(
        sheet,
        hits=_by_location("hits", given.hits, sheet, sheet.hits, least=1),
        armor=_by_location("armor", given.armor, sheet, sheet.armor, least=0),
        **{field: value for field in _PLAIN_FIELDS if (value := getattr(given, field, None)) is not None},
    )
    if given.npc is False and not isinstance(given, commands.Add):
        if sheet.hidden or getattr(given, "mook", False):
            raise Refused(f"{given.name} is {'hidden' if sheet.hidden else 'a mook'}, and so must be an NPC")
        sheet = structs.replace(sheet, mook=False)
    elif sheet.mook or sheet.hidden:
        sheet = structs.replace(sheet, npc=True)
    if sheet.st is None and not sheet.hits:
        raise Invalid(f"{given.name} needs base hits or ST: give --hits, --st, or both")
    most = max(sheet.hits.values(), default=0)
    if sheet.st is not None and sheet.hits_per_point is None and most > sheet.st:
        raise Invalid(
            f"base hits of {most} are above ST {sheet.st}, so a minor wound could kill: "
            f"state the scale with --hits-per-point, such as {min(limits.NUMBER, -(-2 * most // sheet.st))}"
        )
    return sheet


def _by_location(field: str, spec: int | str | None, sheet: Sheet, old: dict[str, int], least: int) -> dict[str, int]:
    """Read a SPEC. Its bare number serves every location that it does not name."""
    if spec is None:
        return old
    with blaming(field):
        numbers = _numbers(field, str(spec), sheet, least)
    merged = {location: numbers.get(location, numbers.get("", old.get(location))) for location in sheet.body}
    return {location: number for location, number in merged.items() if number}


def _numbers(field: str, spec: str, sheet: Sheet, least: int) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for part in filter(str.strip, spec.split(",")):
        typed, _, number = (word.strip() for word in part.rpartition("="))
        if not (number.isdecimal() and len(number) < 9 and least <= int(number) <= limits.NUMBER):
            raise Invalid(f"{field}: {part.strip()!r} needs a whole number from {least} to {limits.NUMBER:,}")
        location = typed and names.match_slug(typed, sheet.body, f"a location, in {field}")
        if location in numbers:
            raise Invalid(f"{field}: {location or 'the bare number'} is given twice")
        numbers[location] = int(number)
    return numbers


@blaming("body")
def _body(spec: str) -> dict[str, Kind]:
    if ":" not in spec and "," not in spec:
        return dict(BODIES[names.match_slug(spec, BODIES, "a ready-made body, or a list such as head:head,tail:limb")])
    body: dict[str, Kind] = {}
    for part in filter(str.strip, spec.split(",")):
        typed, _, kind = part.partition(":")
        location = names.slug(typed)
        if not location or not kind or "=" in location or len(location) > limits.NAME_LENGTH:
            raise Invalid(f"body: {part.strip()!r} should be a short name and a kind, as in foreleg:limb")
        if location in body or location == WHOLE_BODY:
            raise Invalid(f"body: {location!r} is {'listed twice' if location in body else 'kept for the whole body'}")
        body[location] = _KINDS[names.match_slug(kind, _KINDS, "a kind of location, in body")]
    if not 0 < len(body) <= limits.LOCATIONS:
        raise Invalid(f"body: list from 1 to {limits.LOCATIONS} locations")
    return body


@relied_on("G3.points")
def _scaled(event: events.Event, died: events.Died) -> bool:
    in_points = isinstance(event, events.Hit) and event.points not in (None, event.damage - event.before)
    return in_points and died.cause != severity.WOUND
