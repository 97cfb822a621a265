"""Hypothesis plays commands of every kind against the pure core, and holds it to its invariants."""

from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from msgspec import structs

import projections
from ledger import Refused, World, classic, commands, events, forecast
from ledger.engine.decide import decide
from ledger.storage.log import encode
from tests.support import random_play
from tests.support.random_play import dump, without_entry_numbers
from tests.support.table import command

randoms = st.integers(0, 2**32).map(Random)


class Play(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world, self.replayed, self.entry = World(classic), World(classic), 0
        for line in (commands.Init(seed=5), *random_play.CAST):
            self.accept(command(line))

    def attempt(self, given, world=None):
        world = world or self.world
        before = encode(dump(world))
        try:
            return decide(world, given, self.entry + 1)
        except Refused:
            return None
        finally:
            assert encode(dump(world)) == before, "deciding changed the world that it was given"

    def accept(self, given):
        if not (decision := self.attempt(given)):
            return
        dead = {each.name: each for each in self.world.cast() if each.death}
        self.world, self.entry = decision.world, self.entry + 1
        self.replayed.fold(classic.codec.events(encode(decision.events)))
        assert all(map(projections.sentence, decision.events))
        if not isinstance(
            given, commands.Miracle | commands.Retire | commands.Rename | commands.Reveal | commands.Hide
        ):
            assert all(self.world.character(name) == was for name, was in dead.items()), "the dead changed"

    @rule(random=randoms)
    def any_command(self, random):
        for _ in range(3):
            self.accept(command(random_play.story_line(random)))

    @rule(random=randoms, first=st.integers(1, 100_000), second=st.integers(1, 100_000))
    def cutting_a_span_changes_nothing(self, random, first, second):
        span = command(random_play.span(random, f"{first + second}s"))
        start = self.attempt(structs.replace(span, duration=f"{first}s"))
        if start and (cut := self.attempt(structs.replace(span, duration=f"{second}s"), start.world)):
            assert without_entry_numbers(self.attempt(span).world) == without_entry_numbers(cut.world)

    @rule(name=st.sampled_from(random_play.NAMES), location=st.sampled_from(random_play.LOCATIONS), heal=st.booleans())
    def healing_raises_no_damage_and_lowers_no_st(self, name, location, heal):
        if decision := self.attempt(commands.Heal(name, location, 3) if heal else commands.Treat(name, medic="Doc")):
            was, now = self.world.character(name), decision.world.character(name)
            assert all(now.locations[at].damage <= was.locations[at].damage for at in was.locations)
            assert (now.st or 0) >= (was.st or 0)

    @rule(name=st.sampled_from(random_play.NAMES))
    def waiting_until_doom_gives_that_death_in_that_second(self, name):
        if name not in self.world.playing:
            return
        doom = forecast(self.world, name)
        waited = self.attempt(
            commands.Wait(f"{doom.at - self.world.clock}s" if doom else "365d"), self.world.only(name)
        )
        if not any(isinstance(event, events.SaveRolled) and not event.saved for event in waited.events):
            death = waited.world.character(name).death
            assert (death and (death.cause, death.at)) == (doom and (doom.cause, doom.at))

    @invariant()
    def replay_equals_the_live_state(self):
        assert dump(self.replayed) == dump(self.world)

    @invariant()
    def wounds_add_up_to_the_damage(self):
        for location in (at for character in self.world.cast() for at in character.locations.values()):
            assert sum(wound.damage for wound in location.wounds.values()) == location.damage


TestPlay = Play.TestCase
TestPlay.settings = settings(
    max_examples=25,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def test_the_random_commands_are_of_every_kind():
    random = Random(0)
    kinds = {type(command(random_play.story_line(random))) for _ in range(3000)}
    assert set(classic.story_commands.values()) - kinds == {commands.AddRoster, commands.Arrive}
