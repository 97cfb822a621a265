"""What follows from what a file's actions and timers can touch: its threats, and the care that is given."""

import pytest

from ledger import read_game
from ledger.model.gametime import DAY, HOUR
from tests.support.games import small

FADES = 'states.gone = { rule = "S1", when = "hp <= 0", hidden = true, on_enter = [{ die = "wounds" }] }\n'
CRAFT = 'stats.craft = { meaning = "Craft.", medic = true }\n'


@pytest.fixture
def playing(new_table):
    def start(steps, more, *lines):
        return new_table(game=read_game(small(steps, more))).given("add Ann", *lines)

    return start


def state(name, timer="", keys=""):
    return f'states.{name} = {{ rule = "S1", {keys} timers = [{timer}] }}\n'


def care(name, steps, keys=""):
    return f'actions.{name} = {{ rule = "S1", help = "x", medic = "craft", {keys} steps = [{steps}] }}\n'


@pytest.mark.parametrize(
    ("more", "at"),
    [
        (FADES + state("ill", '{ rest_days = 1, steps = [{ lose = "hp", amount = 3 }] }'), 4 * DAY),
        (FADES + state("ill", '{ rest_days = 2, steps = [{ set = "hp", to = 0 }] }'), 2 * DAY),
        (
            state("ill", '{ rest_days = 1, steps = [{ enter = "worse" }] }')
            + state("worse", '{ after = "1h", steps = [{ die = "wounds" }] }'),
            DAY + HOUR,
        ),
        (
            state("ill") + state("rested", keys='when = "ill and rested(8h)", on_enter = [{ die = "wounds" }],'),
            8 * HOUR,
        ),
        (
            "pools.rot = {}\n"
            + state("ill", '{ every = "1m", steps = [{ if = "rot >= 2", die = "wounds" }] }')
            + state("rotting", '{ rest_days = 1, steps = [{ gain = "rot", amount = 1 }] }', 'while = "ill",'),
            2 * DAY,
        ),
        (
            state("ill", "{ rest_days = 1, steps = [{ heal = 1 }] }")
            + state("burst", keys='when = "ill and hp >= hp.max", on_enter = [{ die = "wounds" }],'),
            2 * DAY,
        ),
    ],
    ids=["lose", "set", "a later timer", "the count of rest", "a timer that sleeps", "healing"],
)
def test_a_death_is_foreseen_by_whatever_way_it_comes(playing, more, at):
    blow = '{ wound = "damage" }, { enter = "ill" }'
    table = playing(blow, more, "activity Ann resting")
    assert [it.at for it in table.account(f"hit Ann arm {2 if 'burst' in more else 0}").warnings] == [at]
    table.then("Ann", doom={"cause": "wounds", "at": at}).given("wait 30d").then_dies("Ann", "wounds", at)


@pytest.mark.parametrize("spans", [["rest 2d"], ["rest 23h59m30s", "rest 1d30s"]])
def test_a_timer_wakes_in_the_same_second_however_the_time_is_cut(playing, spans):
    timers = '{ every = "1m", steps = [{ if = "rot > 0", die = "wounds" }] }, { rest_days = 1, steps = [{ gain = "rot", amount = 1 }] }'
    playing('{ enter = "ill" }', "pools.rot = {}\n" + state("ill", timers), "hit Ann arm 0", *spans).then_dies(
        "Ann", "wounds", DAY
    )


def test_a_state_that_ends_in_a_death_is_foreseen(playing):
    more = state("spared", keys='on_leave = [{ die = "wounds" }],')
    playing('{ enter = "spared", lasts = "1h" }', more, "hit Ann arm 0").then(
        "Ann", doom={"cause": "wounds", "at": HOUR}
    )


VENOM = "house-rules afflictions.venom.ended_by=treat afflictions.venom.kills_after=2d"


@pytest.mark.parametrize(
    ("more", "steps"),
    [
        (state("maimed", keys="lasting = true,"), '{ enter = "maimed" }'),
        (state("maimed"), '{ enter = "maimed" }'),
        (state("maimed", keys="lasting = true,"), '{ heal = 1 }, { enter = "maimed" }'),
        ("", "{ heal = 1 }, { wound = 2 }"),
        (state("septic", '{ every = "1d", steps = [{ wound = 1 }] }'), '{ heal = 3 }, { enter = "septic" }'),
        ("pools.pain = {}\n", '{ gain = "pain", amount = 1 }'),
    ],
)
@pytest.mark.parametrize("ailing", [(), ("hit Ann arm 3",), (VENOM, "afflict Ann venom")])
def test_care_that_leaves_the_patient_no_better_is_neither_given_nor_advised(playing, more, steps, ailing):
    table = playing('{ wound = "damage" }', CRAFT + more + care("operate", steps), "add Doc --craft 5", *ailing)
    assert "operate" not in str(table.status("Ann")["advice"])
    assert "operate" not in " ".join(table.given("rest 1h --medic Doc").told)


@pytest.mark.parametrize(
    ("more", "steps", "left"),
    [
        (state("ill"), '{ leave = "ill" }', []),
        (state("ill") + state("bound"), '{ heal = 1 }, { enter = "bound" }', ["bound", "ill"]),
        (  # it only lets rest do its work
            state("ill", '{ rest_days = 1, steps = [{ if = "set", heal = 1 }] }') + state("set"),
            '{ enter = "set" }',
            ["ill", "set"],
        ),
        (  # a limb is worth less than a life
            state("ill", '{ after = "3d", steps = [{ die = "wounds" }] }') + state("maimed", keys="lasting = true,"),
            '{ leave = "ill" }, { enter = "maimed" }',
            ["maimed"],
        ),
    ],
)
def test_care_that_helps_is_given_and_only_to_whoever_it_helps(playing, more, steps, left):
    blow = '{ wound = "damage" }, { enter = "ill" }'
    table = playing(blow, CRAFT + more + care("tend", steps), "add Doc --craft 5", "hit Ann arm 1")
    table.given("wait 1m --medic Doc").has("Ann", *left).has("Doc")
