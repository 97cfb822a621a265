"""What follows from what a file's actions and timers can touch: its threats, and the care that is given."""

import pytest

from ledger import read_game
from ledger.model.gametime import DAY, HOUR
from tests.support.games import small

FADES = 'states.gone = { rule = "S1", when = "hp <= 0", hidden = true, on_enter = [{ die = "wounds" }] }\n'
HURTS = '{ wound = "damage" }, { enter = "ill" }'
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
            2 * DAY + 60,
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
    table = playing(HURTS, more, "activity Ann resting")
    assert [it.at for it in table.account(f"hit Ann arm {2 if 'burst' in more else 0}").warnings] == [at]
    table.then("Ann", doom={"cause": "wounds", "at": at}).given("wait 30d").then_dies("Ann", "wounds", at)


@pytest.mark.parametrize(
    ("more", "timers", "at"),
    [
        ("", '{ every = "1h", steps = [{ if = "rested(3 days)", die = "wounds" }, { say = "tick" }] }', 3 * DAY),
        (
            "",
            '{ rest_days = 3, steps = [{ heal = 5 }] }, { every = "1h", steps = [{ if = "hp >= 10", die = "wounds" }, { say = "tick" }] }',
            3 * DAY + HOUR,
        ),
        (
            state(
                "waking", keys='when = "ill and hp < 10", until = "rested(3 days)", on_leave = [{ die = "wounds" }],'
            ),
            '{ every = "1h", steps = [{ say = "tick" }] }',
            3 * DAY,
        ),
    ],
)
def test_a_forecast_sees_past_a_busy_timer_to_the_death_that_rest_brings(playing, more, timers, at):
    table = playing(HURTS, more + state("ill", timers), "activity Ann resting", "hit Ann arm 1")
    table.then("Ann", doom={"cause": "wounds", "at": at}).given("wait 5d").then_dies("Ann", "wounds", at)


@pytest.mark.parametrize("spans", [["rest 2d"], ["rest 23h59m30s", "rest 1d30s"]])
@pytest.mark.parametrize(
    ("waker", "at"),
    [
        ('rest_days = 1, steps = [{ gain = "rot", amount = 1 }]', DAY + 60),
        ('every = "1d", steps = [{ gain = "rot", amount = 1 }]', DAY + 60),
        ('after = "1d", steps = [{ gain = "rot", amount = 1 }]', DAY),
    ],
)
def test_a_sleeping_timer_keeps_its_turn_in_a_second_however_the_time_is_cut(playing, spans, waker, at):
    timers = '{ every = "1m", steps = [{ if = "rot > 0", wound = 10 }] }, { ' + waker + " }"
    more = "pools.rot = {}\n" + FADES + state("ill", timers)
    playing(HURTS, more, "hit Ann arm 0", *spans).then_dies("Ann", "wounds", at)


def test_a_timer_that_did_nothing_does_not_run_again_in_that_second(playing):
    timers = '{ after = "1m", steps = [{ if = "rot > 0", die = "wounds" }] }, { every = "1m", steps = [{ gain = "rot", amount = 1 }] }'
    playing(HURTS, "pools.rot = {}\n" + state("ill", timers), "hit Ann arm 0", "wait 5m").has("Ann", "ill", rot=5)


def test_a_timer_sees_the_level_that_rest_brings_in_the_same_second(playing):
    levels = 'location.levels = { whole = { rule = "S1" }, knit = { rule = "S1", while = "rested(1h)" } }\n'
    fever = state("ill", '{ after = "1h", steps = [{ if = "not any(here.knit)", die = "wounds" }] }')
    playing(HURTS, levels + fever, "hit Ann arm 0", "rest 2h").then("Ann", alive=True)


def test_a_state_that_ends_in_a_death_is_foreseen(playing):
    more = state("spared", keys='on_leave = [{ die = "wounds" }],')
    playing('{ enter = "spared", lasts = "1h" }', more, "hit Ann arm 0").then(
        "Ann", doom={"cause": "wounds", "at": HOUR}
    )


UNDER = 'checks.under = { dice = "1d20", levels.success = "roll <= target" }\n'
DEADLY = state("ill", '{ after = "1h", steps = [{ die = "wounds" }] }')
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
        (state("high", keys="on_leave = [{ wound = 4 }],"), '{ heal = 2 }, { enter = "high", lasts = "10m" }'),
        (
            "pools.blood = { max = 20 }\n" + state("dry", keys='when = "blood <= 0", on_enter = [{ die = "wounds" }],'),
            '{ heal = 1 }, { lose = "blood", amount = 3 }',
        ),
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
        (  # it lets rest end a state
            state("ill", '{ rest_days = 7, steps = [{ if = "set", leave = "ill" }] }')
            + state("set", keys='until = "not ill",'),
            '{ enter = "set" }',
            ["ill", "set"],
        ),
        (  # it does a little harm later, and saves a life now
            FADES
            + state("ill", '{ every = "1m", steps = [{ if = "not tied", lose = "hp", amount = 1 }] }')
            + state("tied", '{ after = "2d", steps = [{ wound = 1 }] }'),
            '{ enter = "tied" }',
            ["ill", "tied"],
        ),
        (  # a fumble that kills is rare
            UNDER + state("ill"),
            '{ roll = "cut", check = "under", against = 19 }, { if = "cut_roll.success", leave = "ill", else = [{ die = "wounds" }] }',
            [],
        ),
        (  # it betters the odds of a later check
            UNDER
            + state(
                "ill",
                '{ every = "1d", steps = [{ roll = "s", check = "under", against = "14 if nursed else 10" }, { if = "not s_roll.success", wound = 4 }] }',
            )
            + state("nursed"),
            '{ enter = "nursed" }',
            ["ill", "nursed"],
        ),
        (  # only the third dose cures
            "pools.doses = {}\n" + DEADLY,
            '{ if = "ill", gain = "doses", amount = 1 }, { if = "doses >= 3", leave = "ill" }',
            [],
        ),
        (  # a limb is worth less than a life
            state("ill", '{ after = "3d", steps = [{ die = "wounds" }] }') + state("maimed", keys="lasting = true,"),
            '{ leave = "ill" }, { enter = "maimed" }',
            ["maimed"],
        ),
    ],
)
def test_care_that_helps_is_given_and_only_to_whoever_it_helps(playing, more, steps, left):
    table = playing(HURTS, CRAFT + more + care("tend", steps), "add Doc --craft 5", "hit Ann arm 1")
    table.given("wait 1m --medic Doc").has("Ann", *left).has("Doc")


@pytest.mark.parametrize(
    "ill",
    [state("ill", keys="lasting = true,"), state("ill", '{ after = "1d", steps = [{ wound = 1 }] }')],
)
def test_care_that_ends_one_ill_and_brings_a_death_is_not_given(playing, ill):
    worse = state("worse", '{ every = "1m", steps = [{ wound = 1 }] }')
    more = CRAFT + FADES + ill + worse + care("pull", '{ leave = "ill" }, { enter = "worse" }')
    playing(HURTS, more, "add Doc --craft 5", "hit Ann arm 0", "rest 1h --medic Doc").has("Ann", "ill")


def test_a_dose_whose_dice_could_kill_is_not_given(playing):
    poison = "pools.bane = {}\n" + state("gone", keys='when = "bane >= 6", on_enter = [{ die = "wounds" }],')
    more = CRAFT + poison + care("dose", '{ heal = 2 }, { gain = "bane", amount = "1 + 5 * (1d2 - 1)" }')
    playing('{ wound = "damage" }', more, "add Doc --craft 5", "hit Ann arm 8", "wait 5m --medic Doc").has("Ann", hp=2)


def test_care_that_maims_is_the_last_resort(playing):
    ill = state("ill", '{ after = "20m", steps = [{ die = "wounds" }] }') + state("maimed", keys="lasting = true,")
    more = CRAFT + ill + care("saw", '{ leave = "ill" }, { enter = "maimed" }') + care("sew", '{ leave = "ill" }')
    table = playing(HURTS, more, "add Doc --craft 5", "hit Ann arm 1")
    assert "sew" in str(table.status("Ann")["advice"][0])
    table.given("wait 1m --medic Doc").has("Ann")


@pytest.mark.parametrize(("steps", "ends"), [('{ enter = "maimed" }', True), ("{ wound = 1 }", False)])
def test_a_treatment_that_is_typed_ends_an_affliction_even_if_it_does_harm(playing, steps, ends):
    more = CRAFT + state("maimed", keys='lasting = true, when = "hp < 0",') + care("operate", steps)
    table = playing(
        '{ wound = "damage" }', more, "add Doc --craft 5", VENOM, "afflict Ann venom", "hit Ann arm 1", "operate Ann"
    )
    assert (not table.campaign.state().character("Ann").conditions) == ends


GAMBLE = '{ roll = "luck", dice = "1d20" }, { if = "luck_roll == 20", heal = 1, else = [{ wound = 3 }] }'
SURGERY = '{ roll = "cut", check = "under", against = 15 }, { if = "cut_roll.success", heal = 1, else = [{ die = "wounds" }] }'


@pytest.mark.parametrize("more", [care("operate", GAMBLE), UNDER + care("operate", SURGERY)], ids=["gamble", "surgery"])
@pytest.mark.parametrize(
    ("ailing", "given"),
    [
        (["hit Ann arm 3"], False),
        (["house-rules afflictions.rash.ended_by=treat afflictions.rash.lasts=2d", "afflict Ann rash"], False),
        ([VENOM, "afflict Ann venom"], True),
    ],
)
def test_reckless_care_is_only_for_a_patient_who_would_die_without_it(playing, more, ailing, given):
    table = playing('{ wound = "damage" }', CRAFT + more, "add Doc --craft 5", *ailing)
    assert ("operate" in " ".join(table.given("wait 1m --medic Doc").told)) == given


def test_a_cure_that_takes_two_remedies_is_begun_and_nothing_needless_is_done(playing):
    more = CRAFT + DEADLY + state("numb") + state("shaved")
    more += care("shave", '{ enter = "shaved" }') + care("dull", '{ enter = "numb" }')
    more += care("cut", '{ leave = "ill" }', 'needs = [{ that = "numb", otherwise = "no" }],')
    playing(HURTS, more, "add Doc --craft 5", "hit Ann arm 0", "wait 2h --medic Doc").has("Ann", "numb").has("Doc")


def test_with_no_time_for_another_try_the_care_that_cannot_fail_is_given(playing):
    more = CRAFT + UNDER + DEADLY.replace("1h", "1m") + state("scarred", keys="lasting = true,")
    more += care("burn", '{ leave = "ill" }, { enter = "scarred" }')
    more += care("sew", '{ roll = "s", check = "under", against = 1 }, { if = "s_roll.success", leave = "ill" }')
    table = playing(HURTS, more, "house-rules dice=high", "add Doc --craft 5", "hit Ann arm 0", "wait 2m --medic Doc")
    assert "sew" in " ".join(table.has("Ann", "scarred").told)


def test_care_that_can_do_no_harm_comes_before_care_that_can(playing):
    more = CRAFT + DEADLY + care("cut", '{ leave = "ill" }, { wound = 5 }') + care("dose", '{ leave = "ill" }')
    playing(HURTS, more, "add Doc --craft 5", "hit Ann arm 0", "wait 1m --medic Doc").has("Ann", hp=10)


def test_closing_a_wound_does_not_end_a_state_whose_end_is_the_harm(playing):
    more = state("spared", keys='on_leave = [{ die = "wounds" }],')
    blow = '{ wound = "damage" }, { enter = "spared", lasts = "1h" }'
    playing(blow, more, "hit Ann arm 1", "heal Ann 1 --close").has("Ann", "spared")
