"""Makes a command of each of a file's actions, and decides it."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, NamedTuple

from msgspec import NODEFAULT, structs

from ledger.errors import Invalid, Option, Refused, Unaffected, blaming, revealing
from ledger.games.common import blows, conditions
from ledger.games.common.medics import implied_medics, medic_named
from ledger.games.language import inputs
from ledger.games.language.compiling.ranges import table_of
from ledger.games.language.inputs import CommandField, optional
from ledger.games.language.play import Action, Book, Character, Frame, Game, Run, Scene, World
from ledger.games.language.play.book import HitTable
from ledger.games.language.play.events import Acted
from ledger.games.language.play.frame import Thrown, first_throws
from ledger.games.language.play.state import Injury
from ledger.games.language.schema import HIT, in_formulas
from ledger.games.language.words import filled
from ledger.model import names, words
from ledger.model.bodies import ROLLED, WHOLE_BODY
from ledger.model.commands.base import Blow, Name, Number, Rolling, Text, Word, argument, option
from ledger.model.dice import Fall, plain_dice
from ledger.model.facts import DAMAGE_RULE, Condition, DamagePart, Roll
from ledger.model.names import part
from ledger.model.notation import parse_dice, parse_throws

_READERS: dict[str, Callable[[Any], object]] = {"dice": parse_dice, "decimal": Fraction}
_THROWN = "The {}, as thrown at the table and before any bonus."


class Attempt(NamedTuple):
    """An action about to be done. `values` holds its options, by the names that formulas use."""

    book: Book
    action: Action
    patient: Character
    location: str | None = None
    medic: Character | None = None
    values: dict[str, Any] = {}
    parts: list[tuple[Thrown, str | None]] = []  # of a blow, each with its type

    def frame(self, world: World) -> Frame:
        frame = Frame(self.patient, world.rules, world.clock, self.location)
        frame.medic, frame.values, frame.rule = self.medic, dict(self.values), self.action.written.rule
        if wound := self.wound:
            frame.values["wound"] = wound.left
        for name, default in self.action.defaults.items():
            frame.values.setdefault(in_formulas(name), default(frame))
        return frame

    @property
    def wound(self) -> Injury | None:
        """The oldest wound that it has not been tried on, if it can be tried only once on each."""
        wounds = self.patient.wounds if self.action.written.once_per_wound else ()
        untried = (it for it in wounds if self.location in (None, it.location) and self.action.try_name not in it.tried)
        return next(untried, None)

    @property
    def afflictions(self) -> list[Condition]:
        """The afflictions that it ends, as any treatment does."""
        treatable = self.patient.ended_by("treat") if self.action.is_care else []
        return [held for held in treatable if None in (held.location, self.location) or held.location == self.location]

    @property
    def location_to_name(self) -> str | None:
        """The location as a command or a sentence gives it, which is not at all if the body has only one."""
        return self.location if len(self.patient.locations) > 1 else None

    @property
    def _is_early(self) -> bool:
        return self.action.name in self.book.falling_due and self.action.name not in self.book.due(self.patient)

    def obstacle(self, world: World) -> Refused | None:
        """Return why the action's steps cannot be done now, or None."""
        frame, name, action = self.frame(world), self.patient.name, self.action
        if self._is_early:
            why = f"no {names.plain(action.name)} is due from {name}"
            when = ": it falls due as their turn starts" if self.patient.in_order else ""
            return Refused(
                why + when * any(self.book.states[it.name].written.due for it in self.patient.states.values())
            )
        if unmet := next((need for need in action.needs if not need.holds(frame)), None):
            why = filled(unmet.refusal, name, self.location, self.medic.name if self.medic else None)
            return (Unaffected if unmet.skips else Refused)(why, reveals=[name] if unmet.secret else [])
        if action.written.once_per_wound and not self.wound:
            where = part(name, self.location)
            if any(self.location in (None, it.location) for it in self.patient.wounds):
                return Refused(f"{names.plain(action.try_name)} has been tried on every wound of {where} already")
            return Refused(f"{where} has no wound")
        return None

    def applies(self, world: World, unknown: Collection[str] = ()) -> bool:
        """Return whether there is anything for it to do. Forecasts ask this often, so it words no refusal.

        A need that reads one of the `unknown` options is taken to hold.
        """
        if self.afflictions:
            return True
        if self._is_early or (self.action.written.once_per_wound and not self.wound):
            return False
        frame = self.frame(world)
        return all(need.holds(frame) for need in self.action.needs if need.words.isdisjoint(unknown))


def register(game: Game, book: Book) -> None:
    for name, action in book.actions.items():
        help = action.written.help or f"{words.opening(names.plain(name))}."
        kind = inputs.command_type(name, help, _example(book, action), _fields(action), Rolling)
        if name == HIT or not book.would_tell(action):
            kind.by_players = "own" if action.written.own else "care" if action.written.medic else None
            kind.in_play = kind.by_players is None
        kind.by_whose_turn = name == HIT or action.written.by
        kind.calls_for, kind.has_parts = action.written.medic, action.has_parts
        game.play.decides(kind, instead=True)(partial(_hit if name == HIT else _act, book, action))
    # Which medic is best depends on the action, so its handler chooses.
    game.play.resolvers["medic"] = lambda world, typed, patient: typed and world.character(typed).name


def _fields(action: Action) -> list[CommandField]:
    it, is_hit = action.written, action.name == HIT
    fields = [CommandField("name", Name, NODEFAULT)]
    if is_hit:
        help = "The location. Left out, the game's rules choose it."
        help += f" `{WHOLE_BODY}` is for harm to no one part." if action.on_whole_body else ""
        keywords = (ROLLED, WHOLE_BODY) if action.on_whole_body else (ROLLED,)
        fields.append(optional("location", Word, argument(help, "LOCATION", "location", keywords=keywords)))
        fields.append(CommandField("damage", Blow, NODEFAULT))
    elif it.location:
        help = "The location. Not needed where only one fits."
        fields.append(optional("location", Word, argument(help, "LOCATION", "location")))
    fields += [inputs.field_of(name, each) for name, each in it.options.items()]
    if is_hit:
        fields.append(optional("weapon", Word, option("The weapon, as a label.", "TEXT", "line")))
        fields.append(optional("by", Word, option("Who or what dealt it.", "WHO", "line")))
        fields.append(CommandField("ignore_armor", Annotated[bool, option("Armour does not count.")], False))
    elif it.by:
        fields.append(optional("by", Word, option("Who or what gives it.", "WHO", "line")))
    if it.medic:
        fields.append(optional("medic", Word, option("The medic; left out, the best.", "NAME", "medic")))
    if is_hit:
        fields.append(optional("location_roll", Number, option(_THROWN.format("location's dice"), "N")))
    for name, called in action.rolls.items():
        fields.append(optional(f"{in_formulas(name)}_roll", Number | Text, option(_THROWN.format(called), "THROW")))
    return fields


def _example(book: Book, action: Action) -> str:
    if action.name == HIT:
        return "hit Ann 1d8+1 --by Orc"
    locations = next(iter(book.definition.bodies.values())).locations
    words = [action.name, "Ann"]
    if action.written.location and len(locations) > 1:
        words.append(next(iter(locations)))
    return " ".join([*words, *inputs.samples(action.written.options)])


def _hit(book: Book, action: Action, scene: Scene, command: Any) -> None:
    victim = scene.patient(command.name)
    location, location_roll = _struck(book, scene, victim, command)
    values = _values(book, scene, action, command) | {"ignore_armor": command.ignore_armor}
    attempt = Attempt(book, action, victim, location, None, values)
    typed = blows.typed_parts(command, command.damage, getattr(command, "type", None))
    if typed[1:] and not action.has_parts:
        raise Refused(
            f"in this campaign's {scene.game.name} a blow has one type: give each part as a blow", field="damage"
        )
    times = action.dice_times(attempt.frame(scene.world)) if action.dice_times else 1
    first, *others = parts = blows.rolled(scene, victim, typed, location, times, faces="damage" in action.reads_faces)
    attempt = attempt._replace(
        values=values | {"damage": _thrown(*parts)}, parts=[(_thrown(it), it.type) for it in parts]
    )
    if obstacle := attempt.obstacle(scene.world):
        raise obstacle
    blow = {"by": command.by, "weapon": command.weapon, "amount": sum(it.amount for it in parts)}
    blow |= {"parts": tuple(parts)} if others else {"roll": first.roll}
    blow |= {"parts": (DamagePart(first.amount, first.type),)} if first.type and not others else {}
    carry_out(scene, attempt, _typed_rolls(action, command), tone="harm", location_roll=location_roll, **blow)


def _thrown(*parts: DamagePart) -> Thrown:
    """Return the damage of some parts together, as a formula reads it."""
    rolls, total = [part.roll for part in parts if part.roll], sum(part.amount for part in parts)
    return Thrown(
        total, total, faces=tuple(it for roll in rolls for it in first_throws(parse_dice(roll.dice), roll.faces or ()))
    )


def _act(book: Book, action: Action, scene: Scene, command: Any) -> None:
    patient = scene.patient(command.name)
    medic = _medic(scene, action, patient, command.medic) if action.written.medic else None
    values, details = _values(book, scene, action, command), {"by": command.by} if action.written.by else {}
    for name in (in_formulas(name) for name, it in action.written.options.items() if it.type == "amount"):
        if name in values:
            values[name], roll = scene.amount(patient, values[name], DAMAGE_RULE, None, name)
            details |= {"amount": values[name], "roll": roll}
    attempt, resolved = Attempt(book, action, patient, None, medic, values), {}
    if action.written.location:
        attempt = _placed(scene, attempt, command.location)
        resolved["location"] = attempt.location_to_name
    if not attempt.afflictions and (obstacle := attempt.obstacle(scene.world)):
        raise obstacle
    scene.command = structs.replace(command, **resolved, **({"medic": medic.name} if medic else {}))
    recorded = len(scene.events)
    carry_out(scene, attempt, _typed_rolls(action, command), **details)
    did_nothing = len(scene.events) == recorded + 1  # nothing followed the `Acted`
    if medic and did_nothing and not _refusal_would_leak(book, action):
        raise Refused(f"{names.plain(action.name)} can do nothing for {part(patient.name, attempt.location)}")


def _refusal_would_leak(book: Book, action: Action) -> bool:
    """Return whether players can give this care, and would learn from its refusal who is not in a secret state."""
    return not book.would_tell(action) and any(it.what in book.secret_states for it in action.impacts)


def carry_out(
    scene: Scene, attempt: Attempt, typed: dict[str, list[Fall]], origin: int | None = None, **details: Any
) -> None:
    """Record an action that applies, and run its steps. If it applies only to an affliction, they are skipped."""
    book, action, patient, medic = attempt.book, attempt.action, attempt.patient, attempt.medic
    run, frame = Run(scene, book, patient, book.cause_of(action), origin), attempt.frame(scene.world)
    possible = not attempt.obstacle(scene.world)
    frame.throw, run.typed, run.tending = run.roll, typed, attempt.wound if possible else None
    frame.secret, run.parts = book.is_secret(action), attempt.parts
    tone, audience = "care" if action.is_care else "plain", "referee" if frame.secret else "party"
    told = {"tone": tone, "audience": audience, "medic": medic and medic.name} | details
    tried = {"wound": run.tending.origin} if run.tending else {}
    shared = {"counts_as": action.try_name} if action.try_name != action.name else {}
    told["how"] = tuple(_said_of_options(action, attempt.values))
    run.record(Acted, frame.rule, frame.here, action.name, **tried, **shared, **told)
    conditions.end(scene, patient, attempt.afflictions, "treatment", helper=medic.name if medic else None)
    if possible and (owing := book.due(patient).get(action.name)):
        run.set_due(owing, due=False)
    if possible:
        with revealing(*(it.name for it in (patient, medic) if it)):  # a refused roll may give away either sheet
            (action.perform if frame.here or not action.on_whole_body else action.on_whole_body)(run, frame)
    run.finish(breaks_rest=action.name == HIT)


def _said_of_options(action: Action, values: dict[str, Any]) -> Iterator[str]:
    for name, it in action.written.options.items():
        if it.says and (value := values.get(in_formulas(name))):
            yield it.says.replace(f"{{{in_formulas(name)}}}", names.plain(str(value)))


def _struck(book: Book, scene: Scene, victim: Character, command: Any) -> tuple[str | None, Roll | None]:
    """Return a blow's location: the one named, or else the body's usual one, or else one that is rolled."""
    build, locations, given = victim.sheet.build or "", list(victim.locations), command.location_roll
    if command.location not in (None, ROLLED):
        if given is not None:
            raise Invalid(Option("location_roll"), " is for a location that is rolled: leave the location out")
        if command.location == WHOLE_BODY and WHOLE_BODY not in locations and book.actions[HIT].on_whole_body:
            return None, None
        return scene.location(victim, command.location).name, None
    usual = body.usual if (body := book.definition.bodies.get(build)) else _usual_elsewhere(book, victim)
    asks_for_a_roll = command.location == ROLLED or given is not None
    if len(locations) == 1 or (usual in locations and not asks_for_a_roll):
        return usual if usual in locations else locations[0], None
    table = table_of(victim.sheet.table) if victim.sheet.table else book.hit_tables.get(build)
    if table is None or not set(table.locations.values()).issubset(locations):  # then all are equally likely
        table = HitTable(plain_dice(1, len(locations)), dict(enumerate(locations, 1)))
    roll = scene.roll(victim, table.dice, "G6 location", None, given, movable=True, field="location_roll")
    return table.locations[roll.value], roll


def _usual_elsewhere(book: Book, victim: Character) -> str | None:
    """Return a creature's location of the kind that blows usually hit, if its own body has no table to roll on."""
    first = next(iter(book.definition.bodies.values()))
    if book.language == 1 or victim.sheet.table or first.usual is None:
        return None
    return next((name for name, kind in victim.sheet.body.items() if kind == first.places[first.usual].kind), None)


def _placed(scene: Scene, attempt: Attempt, location: str | None) -> Attempt:
    """Return the attempt at the location that was named, or at the only one where it applies."""
    patient = attempt.patient
    if location:
        return attempt._replace(location=scene.location(patient, location).name)
    every = [attempt._replace(location=name) for name in patient.locations]
    fitting = [each for each in every if each.obstacle(scene.world) is None]
    if len(fitting) > 1:
        raise Refused(f"say where: {names.listing([str(each.location) for each in fitting], 'or')}", field="location")
    if found := fitting or [each for each in every if each.afflictions]:
        return found[0]
    hurt = [each for each in every if each.location in patient.levels or len(every) == 1]
    if len(hurt) == 1:  # its own obstacle will make a better refusal
        return hurt[0]
    raise Refused(f"no location of {patient.name} can take {names.plain(attempt.action.name)} now", field="location")


def _medic(scene: Scene, action: Action, patient: Character, named: str | None) -> Character:
    if not named:
        return implied_medics(scene.world, patient, action.written.medic)[0]
    if (medic := medic_named(scene, named)).sheet.skill(action.written.medic) is None:
        raise Refused(f"{medic.name} has no {names.plain(action.written.medic or '')} on their sheet", field="medic")
    return medic


def _values(book: Book, scene: Scene, action: Action, command: Any) -> dict[str, Any]:
    """Return the options that were typed, as formulas read them."""
    values = {}
    for name, it in action.written.options.items():
        if (typed := inputs.given_in(command, name)) is not None:
            stored = inputs.as_kept(name, it, typed)
            inputs.require_one_set(book, scene, name, stored)
            values[in_formulas(name)] = _READERS[it.type](stored) if it.type in _READERS else stored
    return values


def _typed_rolls(action: Action, command: Any) -> dict[str, list[Fall]]:
    typed = {}
    for name in action.rolls:
        with blaming(field := f"{in_formulas(name)}_roll"):
            if (throws := getattr(command, field)) is not None:
                typed[name] = parse_throws(throws)
    return typed
