"""In a game that is a file, the machines decide every move, and have only the edges that the file can take."""

from dataclasses import replace
from random import Random

import pytest

from ledger.games.catalog import game_named
from ledger.games.language import compiler
from ledger.games.language.play import Frame
from projections.diagrams import drawn
from tests.support import games
from tests.support.random_play import attempt


def edges(game, machine):
    drawn = (it for it in game_named(game).play.machines[machine].transitions if it.drawn and not it.timer)
    return {(source, it.trigger, it.dest) for it in drawn for source in it.sources}


@pytest.mark.parametrize(
    ("story", "machine", "trigger", "subject", "with_it", "without"),
    [
        (["hit Ann head 1"], "state", "hit", "Ann.head", "hurt", "healthy"),
        (["hit Ann head 1", "first-aid Ann --skill-roll 30"], "state", "treated", "Ann.head", "healthy", "hurt"),
        (["hit Ann head 1", "heal Ann head 1"], "state", "healed", "Ann.head", "healthy", "hurt"),
        (["hit Ann head 1", "rest 7d"], "state", "rested", "Ann.head", "healthy", "hurt"),
        (["hit Ann left-arm 1 --special impaling"], "impaled", "enter", "Ann.left-arm", "impaled", None),
        (["hit Ann left-arm 6"], "shock", "enter", "Ann", "shock", None),
        (["hit Ann chest 12"], "dying", "begin", "Ann", "dying", None),
        (["hit Ann chest 12", "heal Ann chest 12"], "dying", "end", "Ann", None, "dying"),
        (["hit Ann chest 5", "stanch Ann --skill-roll 1"], "bleeding", "leave", "Ann.chest", None, "bleeding"),
        (["hit Ann chest 5", "heal Ann body 1 --close"], "bleeding", "cure", "Ann.chest", None, "bleeding"),
    ],
)
def test_without_its_edge_a_move_is_not_made(
    new_table, monkeypatch, story, machine, trigger, subject, with_it, without
):
    def outcome():
        table = new_table(game="brp").given("add Ann --con 12 --siz 12", "add Doc --hp 9 --first-aid 60")
        for line in story:
            attempt(table, line)
        shown = table.status(subject)
        return next((it for it in (with_it, without) if it in (shown.get("state", ""), *shown["conditions"])), None)

    assert outcome() == with_it
    book = compiler.load(game_named("brp").definition)[1]
    whole = game_named("brp").play.machines[machine]
    cut = replace(whole, transitions=[it for it in whole.transitions if it.trigger != trigger])
    monkeypatch.setattr(book, "machines", {name: cut if it is whole else it for name, it in book.machines.items()})
    assert outcome() == without


def test_the_ladder_has_the_edges_that_the_steps_can_take():
    up, down = ["healthy", "hurt", "disabled", "critical", "maimed"], ["critical", "disabled", "hurt", "healthy"]
    assert (
        edges("brp", "state")
        == {
            *((source, "hit", dest) for at, source in enumerate(up) for dest in up[at + 1 :]),
            *(
                (source, "rested", dest) for at, source in enumerate(up) for dest in up[at + 1 : -1]
            ),  # by a nurse's fumble
            *(
                (it, way, dest)
                for at, it in enumerate(down)
                for dest in down[at + 1 :]
                for way in ("treated", "healed", "rested")
            ),
        }
    )
    assert "treated" not in {trigger for _, trigger, _ in edges("5e", "state")}  # its one remedy heals nothing


def test_a_state_has_only_its_own_ways_in_and_out():
    assert edges("mythras", "severed") == {("none", "enter", "severed"), ("severed", "cure", "none")}
    assert {trigger for _, trigger, _ in edges("brp", "bleeding")} == {"enter", "end", "leave", "cure", "heal"}
    assert {trigger for _, trigger, _ in edges("brp", "dying")} == {"begin", "end"}
    assert "expire" in drawn(game_named("mythras").play.machines["reeling"])
    assert "expire" not in drawn(game_named("mythras").play.machines["useless"])


@pytest.mark.parametrize("name", ["5e", "brp", "mythras", 0, 1, 2, 3, 4, 5])
def test_no_edge_that_play_needs_is_missing(new_table, name):
    game, random = games.game_for(name), Random(1)
    table, book = new_table(game=game).given(*games.cast(game.name)), compiler.load(game.definition)[1]
    assert book.levels
    for _ in range(40):
        attempt(table, games.story_line(random, game))
        world = table.campaign.state(dead=False)
        for who, at in ((each, at) for each in world.playing.values() for at in each.locations):
            holding = book.levels_that_hold(Frame(who, world.rules, world.clock, at))
            assert (
                book.level_of(who, at) == [it.name for it, holds in zip(book.levels, holding, strict=True) if holds][-1]
            )
