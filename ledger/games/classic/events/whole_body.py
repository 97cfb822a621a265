"""Events for shock, stages, the night check, strain and supplies, and the functions that apply them to the state."""

from msgspec import structs

from ledger.games.classic.character import NightCheck
from ledger.games.classic.game import World, classic
from ledger.games.classic.values import Shock, Stage, Unchecked
from ledger.model.events import RestBroken, Rested
from ledger.model.events.base import CharacterEvent
from ledger.model.facts import Count
from ledger.model.gametime import Seconds


class StageSet(CharacterEvent, frozen=True, tag="stage-set"):
    """A staged condition was set, rose, or (at stage 0) ended."""

    condition: str
    stage: Stage


class WoundLeftUnchecked(CharacterEvent, frozen=True, tag="wound-left-unchecked"):
    """A wound will be looked at in the next night check, which counts from `since` and from `rested` seconds."""

    wound: Unchecked
    since: Seconds
    rested: Seconds

    @property
    def place(self) -> str | None:
        return self.wound.location


class NightChecked(CharacterEvent, frozen=True, tag="night-checked"):
    """The night check came: `result` is `against` less the points of the `jabs`, or null where there were none."""

    jabs: tuple[Unchecked, ...]
    against: int
    result: int | None


class ShockChanged(CharacterEvent, frozen=True, tag="shock-changed"):
    """ST reached another stage of shock, or left it. `since` starts the present hour of shock."""

    st: int
    shock: Shock | None
    since: Seconds


class ShockDeepened(CharacterEvent, frozen=True, tag="shock-deepened"):
    """Untended shock cost a point of whole-body damage, of which there is now `total`."""

    total: int


class Stabilized(CharacterEvent, frozen=True, tag="stabilized"):
    """A medic, or a miracle, stabilised a character."""

    medic: str | None


class Destabilized(CharacterEvent, frozen=True, tag="destabilized"):
    """New damage undid a stabilising."""


class StrainCounted(CharacterEvent, frozen=True, tag="strain-counted"):
    """The count of L7 or L8 started or stopped running."""

    strain: Count


class SuppliesUsed(CharacterEvent, frozen=True, tag="supplies-used"):
    """A medic's treatment took one of the kit's supplies, and so many are `left`."""

    left: int


@classic.replay.applies(StageSet)
def _stage_set(world: World, event: StageSet) -> None:
    stages = world.playing[event.who].stages
    if event.stage.number:
        stages[event.condition] = event.stage
    else:
        stages.pop(event.condition, None)


@classic.replay.applies(WoundLeftUnchecked)
def _left_unchecked(world: World, event: WoundLeftUnchecked) -> None:
    character = world.playing[event.who]
    earlier = character.night.wounds if character.night else ()
    character.night = NightCheck((*earlier, event.wound), event.since, event.rested)


@classic.replay.applies(NightChecked)
def _night_checked(world: World, event: NightChecked) -> None:
    world.playing[event.who].night = None


@classic.replay.applies(ShockChanged)
def _shock_changed(world: World, event: ShockChanged) -> None:
    character = world.playing[event.who]
    character.shock, character.shock_since = event.shock, event.since


@classic.replay.applies(ShockDeepened)
def _shock_deepened(world: World, event: ShockDeepened) -> None:
    character = world.playing[event.who]
    character.body_wounds[event.origin] = character.body_wounds.get(event.origin, 0) + 1
    character.shock_since = event.at


@classic.replay.applies(Stabilized)
def _stabilized(world: World, event: Stabilized) -> None:
    world.playing[event.who].stabilized = True


@classic.replay.applies(Destabilized)
def _destabilized(world: World, event: Destabilized) -> None:
    character = world.playing[event.who]
    character.stabilized, character.shock_since = False, event.at


@classic.replay.applies(RestBroken)
def _rest_broken(world: World, event: RestBroken) -> None:
    character = world.playing[event.who]
    character.rest, character.rest_days = event.rest, 0
    if night := character.night:
        character.night = NightCheck(night.wounds, night.since, rested=0)


@classic.replay.applies(Rested)
def _rested(world: World, event: Rested) -> None:
    character = world.playing[event.who]
    character.rest_days, character.fatigue, character.strain = event.day, 0, {}


@classic.replay.applies(StrainCounted)
def _strain_counted(world: World, event: StrainCounted) -> None:
    world.playing[event.who].strain[event.rule] = event.strain


@classic.replay.applies(SuppliesUsed)
def _supplies_used(world: World, event: SuppliesUsed) -> None:
    medic = world.playing[event.who]
    medic.sheet = structs.replace(medic.sheet, supplies=event.left)
