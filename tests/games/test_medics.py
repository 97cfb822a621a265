"""One ranking chooses a medic, in every game and for every purpose."""

import pytest

import projections
from tests.support import games

SHEETS = {name: (sheet, skill.split()[0]) for name, (sheet, skill) in games.SHEETS.items() if name != "random"}
SHEETS["classic"] = "--st 30", "--medic-skill"
WOUNDS = {
    "classic": "hit Ann chest 9 --type cut",
    "brp": "hit Ann left-arm 2 --ignore-armor",
    "mythras": "hit Ann left-arm 2 --ignore-armor",
    "red": "hit Ann 2 --ignore-armor",
}
CARE = {"brp": "first-aid Ann", "mythras": "first-aid Ann", "red": "stabilize Ann"}


@pytest.fixture(params=[(9, 9, "Bob"), (9, 8, "Ann"), (8, 9, "Bob")], ids=["a tie", "the patient", "the other"])
def pair(request, new_table):
    """Seats Ann, who is hurt, and Bob, both medics of one player's. Returns the table and the better of them."""

    def seat(game):
        (sheet, skill), (anns, bobs, better) = SHEETS[game], request.param
        cast = [f"add {name} {sheet} {skill} {number} --player Sam" for name, number in (("Ann", anns), ("Bob", bobs))]
        return new_table(game=game).given(*cast, WOUNDS[game]), better

    return seat


def carer(table):
    return next(event.doer for event in table.receipt.events if getattr(event, "doer", None))


@pytest.mark.parametrize("game", WOUNDS)
def test_the_best_of_those_who_attend_acts(pair, game):
    table, better = pair(game)
    assert carer(table.when("wait 1s --medic Ann --medic Bob")) == better


@pytest.mark.parametrize("game", CARE)
def test_the_best_is_implied(pair, game):
    table, better = pair(game)
    assert carer(table.when(CARE[game])) == better


@pytest.mark.parametrize("game", WOUNDS)
def test_a_player_acts_through_their_best(pair, game):
    table, better = pair(game)
    assert table.campaign.as_player("Sam", table.command(CARE.get(game, "treat Ann"))).medic == better


def test_the_best_is_advised(pair):
    table, better = pair("classic")
    assert projections.status(table.campaign).characters["Ann"].advice[0].data[0].medic == better
