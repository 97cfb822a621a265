"""What version 2 of the language adds, beyond what the recipes show, and where it differs from version 1."""

import msgspec
import pytest

import projections
from ledger import read_game, verify
from tests.support.games import small

D6 = 'checks.c = { dice = "DICE", levels.high = "total >= 6", levels.fair = "total >= 3", otherwise = "low" }'
HARM = 'states.harm = { rule = "S1", several = true, carries = { what = "text", level = "number" }, MORE }'
WHAT = 'options.what = { type = "text" }'
ENTER = '{ enter = "harm", with = { what = "what", level = "damage" } }'


@pytest.fixture
def playing(new_table):
    def play(*parts, language=2, **named):
        return new_table(game=read_game(small(*parts, **named, language=language))).given("add Ann")

    return play


def harm(more="lasting = false"):
    return HARM.replace("MORE", more)


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [
        ("1d8 + 1d6 + 2", "3,4", 9),
        ("1d8 + 1d6 + 2", "7", 9),
        ("5 - 1d4", "1,", None),
        ("10 * 1d6 + 1d6", "3,4", 34),
        ("10 * 1d6 + 1d6", "17", None),
        ("highest(4d6, keep=3)", "1,6,2,3", 11),
        ("4d6kh3", "1,6,2", None),
        ("lowest(2d20) + 1", "17,4", 5),
        ("explode(2d6)", "6,6,1,2", 15),
        ("explode(2d6)", "13,2", 15),
        ("explode(2d6)", "6,2", None),
        ("explode(1d6)", "6", 7),
        ("explode(1d10, once=true, both_ways=true) + 9", "1,4", 6),
        ("explode(1d10, once=true, both_ways=true)", "10,10", 20),
        ("successes(dice(might / 2, 6), 5)", "5,6,1,4,2", 2),
        ("successes(dice(might / 2, 6), 5)", "3", 3),
        ("successes(1d6, 6)", "6", 1),
        ("successes(1d6, 6)", "4", 0),
        ("2d6", "7,1", None),
        ("2d6 if might > 10 else 4", "9", 4),
    ],
)
def test_what_the_table_types_for_a_roll(playing, dice, typed, total):
    table = playing(f'{{ roll = "x", dice = "{dice}" }}, {{ wound = "x_roll" }}').given("house-rules dice=low")
    if total is None:
        table.refuses(f"hit Ann arm 0 --x-roll {typed}", "roll|throw")
    else:
        table.when(f"hit Ann arm 0 --x-roll {typed}", "insert 1 note first").has("Ann", hp=10 - total)


@pytest.mark.parametrize(("language", "lost"), [(1, 0), (2, None)])
def test_a_total_is_refused_where_faces_are_read(playing, language, lost):
    table = playing('{ roll = "x", dice = "4d6" }, { wound = "faces(x_roll, 6)" }', language=language)
    table.when("hit Ann arm 0 --x-roll 6,6,6,5").has("Ann", hp=7)
    if lost is None:
        table.refuses("hit Ann arm 0 --x-roll 23", "needs the face of each die of 4d6")
    else:
        table.when("hit Ann arm 0 --x-roll 23").has("Ann", hp=7)


@pytest.mark.parametrize(("value", "lost"), [(7, 3), (4, 7), (1, 4)])
def test_a_level_or_better_or_worse_on_a_number(playing, value, lost):
    steps = """{ roll = "x", check = "c", on = "damage" }, { if = "x_roll.high_or_worse and x_roll.fair_or_better", wound = 3 },
        { if = "x_roll.fair_or_worse", wound = 4 }"""
    playing(steps, D6.replace("DICE", "1d6")).when(f"hit Ann arm {value}").has("Ann", hp=10 - lost)


def test_a_risk_that_hangs_on_single_faces_is_exact(playing):
    more = """checks.c = { dice = "highest(explode(1d8), explode(1d6))", levels.fine = "faces(roll, 1) < 2" }
    states.ill = { rule = "S1", timers = [{ after = "1m", steps = [{ roll = "x", check = "c" }, { if = "x_roll.failure", die = "wounds" }] }] }"""
    status = playing('{ enter = "ill" }', more).when("hit Ann arm 0").status("Ann")
    assert (status["doom"], status["risk"]["percent"]) == (None, round(100 / 48, 1))


@pytest.mark.parametrize(("language", "rolls"), [(1, 2), (2, 1)])
def test_dice_between_two_comparisons(playing, language, rolls):
    table = playing('{ if = "0 <= 1d6 <= 6", wound = 1 }', language=language).when("hit Ann arm 0")
    assert sum("1d6" in line for line in table.told) == rolls


def test_too_many_dice_are_cut_short_only_in_version_1(playing):
    steps = '{ wound = "dice(damage, 1)" }'
    playing(steps, language=1).when("hit Ann arm 150").has("Ann", hp=-90)
    playing(steps).refuses("hit Ann arm 150", "on 150d1, and a roll has 100 dice")


def test_dice_of_several_sizes_are_never_cut_to_the_first(playing):
    steps, more = '{ wound = "hd.count + hd.sides" }', 'stats.hd = { type = "dice" }'
    playing(steps, more, language=1).refuses("edit Ann --hd 3d6+2d10", "all but the first of 3d6\\+2d10 would be lost")
    playing(steps, more).when("edit Ann --hd 3d6+2d10", "hit Ann arm 0").has("Ann", hp=-5)


@pytest.mark.parametrize(("language", "scars"), [(1, 1), (2, 0)])
def test_heal_all_and_on_leave(playing, language, scars):
    more = 'pools.scars = { kept = true }\nstates.sore = { rule = "S1", while = "hp < 10", on_leave = [{ gain = "scars", amount = 1 }] }'
    playing(more=more, language=language).when("hit Ann arm 1", "heal Ann all").has("Ann", scars=scars)


@pytest.mark.parametrize(("language", "conditions"), [(1, []), (2, ["crippled"])])
def test_a_state_entered_before_the_wound_that_holds_it(playing, language, conditions):
    more = 'states.crippled = { rule = "S1", until = "hp >= hp.max" }'
    steps = '{ if = "not crippled", enter = "crippled" }, { wound = "damage" }'
    playing(steps, more, language=language).when("hit Ann arm 1").has("Ann", *conditions)


@pytest.mark.parametrize(("language", "hp"), [(1, 9), (2, 10)])
def test_a_flag_that_was_not_given(playing, language, hp):
    table = playing('{ if = "has(f)", wound = 1 }', hit='options.f = { type = "flag" }', language=language)
    table.when("hit Ann arm 0").has("Ann", hp=hp)


def test_instances_have_their_own_ends_and_are_listed_with_their_values(playing):
    table = playing(ENTER.replace("} }", '}, lasts = "damage minutes" }'), harm(), hit=WHAT)
    table.when("hit Ann arm 2 --what 'cut {who}'", "hit Ann arm 1", "hit Ann arm 3 --what burn")
    assert table.told[1] == "Ann has burn (level 3) for 3m."
    assert [it["name"] for it in table.status("Ann")["marks"]] == [
        "cut {who} (level 2)",
        "harm (level 1)",
        "burn (level 3)",
    ]
    assert "Ann no longer has cut {who} (level 2)." in table.when("wait 2m").told
    table.then("Ann", states=[{"name": "harm", "location": None, "values": {"what": "burn", "level": 3}, "until": 180}])
    table.when("hit Ann arm 9", "cure Ann harm").has("Ann")
    assert verify(table.campaign.path).faults == ()


def test_a_locations_instances_are_counted_over_the_body_and_there_is_a_limit(playing):
    steps = '{ times = 20, enter = "here.harm", with = { level = 1 } }, { set = "hp", to = "sum(here.harm.level) - here.harm.count" }'
    table = playing(steps.replace('"hp"', '"tally"'), f"pools.tally = {{}}\nlocation.{harm()}")
    table.when("hit Ann head 0", "hit Ann arm 0", "hit Ann arm 0").has("Ann", tally=20)
    table.when(*["hit Ann arm 0"] * 3).refuses("hit Ann arm 0", "100 times at the most")


def test_first_has_an_else_for_when_there_is_none(playing):
    steps = f'{{ first = "harm.level == damage", leave = "harm", else = [{ENTER}] }}'
    table = playing(steps, harm(), hit=WHAT).when(*(f"hit Ann arm {level}" for level in (1, 2, 3, 2)))
    assert [it["values"]["level"] for it in table.status("Ann")["states"]] == [1, 3]


def test_players_never_learn_what_an_npcs_state_carries_or_a_secret_name_in_a_text(playing):
    more = harm('begins = "{who} suffers {what}", signs = "{level} bad"') + '\nmemory.grudge = "text"'
    steps = (
        ENTER
        + ', { say = "It is {what}" }, { set = "grudge", to = "what" }, { each = "harm", gain = "harm.level", amount = 1 }'
    )
    table = playing(steps, more, hit=WHAT).given("add Orc --npc", "add Zarquon --hidden")
    table.given("hit Orc arm 7717 --what xylophone", "hit Ann arm 1 --what 'the bite of Zarquon'", "cure Ann,Orc harm")
    table.given("hit Orc arm 7717 --what xylophone", "hit Ann arm 1 --what 'the bite of Zarquon'", "kill Orc")

    def everything(**who):
        campaign = table.campaign
        read = [projections.status(campaign, **who), list(projections.replay(campaign, **who))]
        read += [projections.history(campaign, name, **who) for name in ("Ann", "Orc")]
        read += [projections.autopsy(campaign, "Orc", **who)]
        exports = (b"".join(projections.export(campaign, format, **who)) for format in ("csv", "md", "html"))
        return b" ".join([msgspec.json.encode(read), *exports]).decode()

    marks = ["xylophone", "771", "Zarquon", "grudge", "the bite of"]
    assert [it for it in marks if it in everything()] == marks
    assert [it for it in marks if it in everything(for_players=True)] == ["the bite of"]


def test_a_routine_changes_none_of_its_callers_names_and_can_give_a_roll(playing):
    more = (
        D6.replace("DICE", "1d6")
        + """
    routines.r = { takes = { n = "number", m = "number" }, gives = "x_roll", steps = [{ let = "k", be = 9 }, { roll = "x", check = "c", plus = "n + m" }] }"""
    )
    steps = '{ let = "k", be = 1 }, { let = "m", be = 2 }, { do = "r", with = { n = 3 }, as = "got" }, { if = "got.high", wound = "got + k" }'
    playing(steps, more).when("hit Ann arm 0 --x-roll 2").has("Ann", hp=2)


def test_a_wound_soaks_through_named_pools_and_names_what_is_left(new_table):
    text = small('{ wound = "damage", pools = ["temp", "hp"], as = "left" }, { gain = "over", amount = "left" }', "pools.temp = { start = 3 }\npools.over = {}", language=2)  # fmt: skip
    table = new_table(game=read_game(text.replace(", below_zero = true", ""))).given("add Ann")
    table.when("hit Ann arm 15").has("Ann", temp=0, hp=0, over=2).when("heal Ann 20").has("Ann", temp=0, hp=10)


def test_a_moving_maximum_through_an_edit_a_correction_and_heal_all(new_table):
    text = small('{ wound = "damage" }, { gain = "drain", amount = 4 }', "pools.drain = {}", language=2)
    table = new_table(game=read_game(text.replace('max = "might"', 'max = "might - drain"'))).given("add Ann")
    assert table.when("hit Ann arm 5").told[-1] == "For Ann, the maximum of hp falls by 4: now 5 of 6."
    table.when("edit Ann --might 12").then(
        "Ann", pools={"hp": {"value": 7, "max": 8}, "drain": {"value": 4, "max": None}}
    )
    assert table.when("heal Ann 1").campaign.character("Ann").wounds == ()
    table.when("amend 3 hit Ann arm 1", "heal Ann all").has("Ann", hp=12, drain=0)
    assert verify(table.campaign.path).faults == ()


def test_a_maximum_that_falls_by_a_timer_brings_a_doom(new_table):
    more = """pools.drain = {}
    states.ill = { rule = "S1", timers = [{ every = "1m", steps = [{ gain = "drain", amount = 1 }] }] }
    states.gone = { rule = "S1", while = "hp.max == 0", on_enter = [{ die = "wounds" }] }"""
    text = small('{ enter = "ill" }', more, language=2).replace('max = "might"', 'max = "might - drain"')
    new_table(game=read_game(text)).when("add Ann", "hit Ann arm 0").then("Ann", doom={"cause": "wounds", "at": 600})


@pytest.mark.parametrize(
    ("count", "parts"),
    [("ill.days", 'carries = { days = "number" }, '), ("n", "")],
    ids=["in a state's value", "in the memory"],
)
def test_a_forecast_follows_a_count_that_no_pool_shows(playing, count, parts):
    steps = f'{{ gain = "{count}", amount = 1 }}, {{ if = "{count} == 5", die = "wounds" }}'
    more = f'states.ill = {{ rule = "S1", {parts}timers = [{{ every = "1m", steps = [{steps}] }}] }}'
    table = playing('{ enter = "ill" }', more + '\nmemory.n = "number"' * (not parts)).when("hit Ann arm 0")
    table.then("Ann", doom={"cause": "wounds", "at": 300})
    assert table.when("wait 2m").status("Ann")["doom"]["at"] == 300


@pytest.mark.parametrize(("breaks", "hp"), [("true", 8), ("false", 10)])
def test_whether_a_blow_breaks_the_count_of_rest(playing, breaks, hp):
    more = f'blows_break_rest = {breaks}\nrests.long = {{ lasts = "8h", steps = [{{ heal = 9 }}] }}'
    table = playing(more=more).given("hit Ann arm 1", "rest 7h", "hit Ann arm 1", "rest 1h").has("Ann", hp=hp)
    assert table.when("rest long").clock == 16 * 3600


@pytest.mark.parametrize(("remedy", "hp"), [("true", 10), ("false", 9)])
def test_care_that_is_no_remedy_is_not_given_by_an_attending_medic(playing, remedy, hp):
    more = f"""stats.craft = {{ medic = true, default = 1 }}
    actions.tend = {{ medic = "craft", remedy = {remedy}, steps = [{{ heal = 1 }}] }}"""
    playing(more=more).when("hit Ann arm 1", "wait 1m --medic Ann").has("Ann", hp=hp)


@pytest.mark.parametrize(
    ("called", "one"),
    [("points", "point"), ("injuries", "injury"), ("stress", "stress"), ("boxes of luck", "box of luck")],
)
def test_one_of_a_pool(playing, called, one):
    table = playing('{ gain = "p", amount = 1 }', f'pools.p = {{ called = "{called}" }}', language=1)
    assert table.when("hit Ann arm 0").told[-1] == f"Ann gains 1 {one}: now 1."


def test_sentences_that_the_file_does_not_supply(playing):
    more = 'stats.craft = { medic = true }\nactions.recover = { medic = "craft", steps = [{ heal = 1 }] }'
    hit = 'options.type = { type = "word", choices = ["cut"] }'
    table = playing('{ wound = 1 }, { say = "{who} suffers {type}" }', more, hit=hit, language=1)
    assert table.when("add Doc --craft 1", "hit Ann arm 0").told[-1] == "Ann suffers nothing."
    assert table.when("recover Ann").told[0] == "Doc tends Ann: recover."


def ill(steps, when='every = "1m"', more=""):
    return f'states.ill = {{ rule = "S1", {more} timers = [{{ {when}, steps = [{steps}] }}] }}'


DIES = '{ if = "hp <= 0", die = "wounds" }'
DRAIN = '{ gain = "drain", amount = 1 }'


@pytest.mark.parametrize(
    ("more", "most", "at"),
    [
        ("pools.temp = { start = 3 }\n" + ill('{ wound = 1, pools = ["temp", "hp"] }, { if = "hp < 10", die = "wounds" }'), "might", 240),
        ("pools.temp = { start = 3 }\n" + ill('{ wound = 1, pools = ["temp"], as = "over" }, { if = "over > 0", die = "wounds" }'), "might", 240),
        (ill(f'{{ wound = 1 }}, {DIES}'), "hp if ill else might", 600),
        ('pools.drain = {}\nchecks.c = { dice = "1d1", levels.success = "total <= hp.max" }\n' + ill(f'{DRAIN}, {{ roll = "x", check = "c" }}, {{ if = "x_roll.failure", die = "wounds" }}'), "might - drain", 600),
        (ill('{ set = "ill.left", to = "ill.left - 2m" }] }, { after = "ill.left", steps = [{ die = "wounds" }', more='carries.left = "time",'), "might", 181),
    ],
    ids=["a pool that soaks", "what is left over", "a maximum that follows its pool", "a check that reads a maximum", "a timer that follows a value"],
)  # fmt: skip
def test_a_forecast_foresees_the_death_that_comes(new_table, more, most, at):
    blow = '{ enter = "ill", with = { left = "9m" } }' if "carries" in more else '{ enter = "ill" }'
    text = small(blow, more, language=2).replace('max = "might"', f'max = "{most}"')
    table = new_table(game=read_game(text)).given("add Ann", "hit Ann arm 0")
    table.when("wait 1s").then("Ann", doom={"cause": "wounds", "at": at}, risk={"percent": 100, "soonest": at})
    table.when("wait 1h").then_dies("Ann", "wounds", at)


@pytest.mark.parametrize("language", [1, 2])
def test_a_risk_follows_the_faces_that_a_later_step_reads_of_a_check(playing, language):
    steps = '{ roll = "x", check = "c" }, { if = "faces(x_roll, 3) == 2", die = "wounds" }'
    table = playing(
        '{ enter = "ill" }', D6.replace("DICE", "2d6") + "\n" + ill(steps, 'after = "1m"'), language=language
    )
    assert table.when("hit Ann arm 0").status("Ann")["risk"]["percent"] == round(100 / 36, 1)


def test_the_faces_of_a_draw(playing):
    table = playing(
        '{ draw = "t" }, { wound = "faces(t_roll, 1)" }', 'tables.t = { dice = "2d6", rows.2-12.text = "x" }'
    )
    table.refuses("hit Ann arm 0 --t-roll 4", "needs the face").when("hit Ann arm 0 --t-roll 1,3").has("Ann", hp=9)


def test_version_1_takes_a_total_that_the_dice_cannot_make_and_says_words_in_place(playing):
    steps = '{ roll = "x", dice = "w" }, { let = "k", be = "\'fire\'" }, { say = "it is {k}" }'
    table = playing(steps, 'stats.w = { type = "dice" }', language=1).given("edit Ann --w 2d6x2")
    assert table.when("hit Ann arm 0 --x-roll 7").receipt.events[-1].text == "it is fire"


def test_dice_cannot_grow_without_bound(playing):
    doubling = '{ let = "a", be = "1d6" }, { times = 20, then = [{ times = 20, let = "a", be = "highest(a, a)" }] }, { wound = "a" }'
    playing(doubling).refuses("hit Ann arm 0", "a roll has 100 dice")
    more = ill('{ set = "ill.fire", to = "ill.fire + 1d6" }', more='carries.fire = "dice",')
    table = playing('{ enter = "ill" }', more).when("hit Ann arm 0", "wait 1h")
    assert table.status("Ann")["states"][0]["values"] == {"fire": "60d6"}
    table.refuses("wait 1h", "timers.1..steps.1. has dice that cannot be kept")


def test_a_timer_follows_its_value_and_a_time_is_told_as_one(playing):
    more = ill('{ leave = "ill" }', 'after = "ill.mends"', 'carries.mends = "time",')
    table = playing('{ enter = "ill", with = { mends = "damage days" } }', more).given("hit Ann arm 8", "wait 1d")
    assert table.when("hit Ann arm 4").told[-1] == "Ann is now ill 4d."
    table.when("wait 3d").has("Ann").when("hit Ann arm 0", "wait 99d").has("Ann", "ill")


def test_one_remedy_is_advised_twice_and_the_injury_that_killed_is_blamed(playing):
    more = ill('{ die = "wounds" }', 'after = "ill.kills"', 'several = true, carries.kills = "time",')
    more += """\nstats.craft = { medic = true, type = "dice" }
    actions.operate = { medic = "craft", needs = [{ that = "ill", otherwise = "no" }], steps = [{ first = "ill", leave = "ill" }] }"""
    table = playing('{ enter = "ill", with = { kills = "damage hours" } }', more)
    table.given("add Doc --craft 1d6", "add Sam --craft 1d8", "hit Ann arm 5", "hit Ann arm 1")
    assert table.status("Ann")["advice"][0]["commands"] == ("operate Ann --medic Sam",) * 2
    report = projections.autopsy(table.when("wait 2h").campaign, "Ann")
    assert (report.origin.entry, report.felled.entry) == (6, 6)


def test_a_default_can_be_for_some_only(playing):
    table = playing(more="""stats.craft = { medic = true, default = 3, default_if = "any(at('arm'))" }""")
    table.given("add Horse --body quadruped", "add Pony --body quadruped --craft 1")
    assert [table.campaign.character(it).sheet.medic_skill for it in ("Ann", "Horse", "Pony")] == [3, None, 1]


@pytest.mark.parametrize(("language", "told"), [(1, ["Ann is no longer sore.", "Ann is sore."]), (2, [])])
def test_heal_all_leaves_alone_a_state_that_would_come_back(playing, language, told):
    more = """states.cursed = { rule = "S1", lasting = true }
    states.sore = { rule = "S1", when = "cursed" }"""
    table = playing('{ enter = "cursed" }', more, language=language).given("hit Ann arm 0")
    assert table.when("heal Ann all").told[1:] == told


def test_an_autopsy_does_not_deny_care_that_it_has_not_tried(playing):
    more = (
        ill('{ die = "wounds" }')
        + """\nstats.craft = { medic = true }
    actions.purge = { medic = "craft", remedy = false, steps = [{ leave = "ill" }] }"""
    )
    table = playing('{ enter = "ill" }', more).given("add Doc --craft 1", "hit Ann arm 0", "wait 1h")
    assert projections.autopsy(table.campaign, "Ann").verdict.endswith("was not tried: purge.")


def test_the_example_of_add_gives_the_required_stats():
    game = read_game(small(more="stats.grit = { required = true, least = 7 }", language=2))
    assert game.commands["add"].example == "add Ann --grit 7"


def test_a_total_that_multiplied_dice_cannot_make_is_refused(playing):
    table = playing('{ roll = "fall", dice = "1d6x10" }').refuses("hit Ann arm 0 --fall-roll 35", "cannot come to 35")
    assert "30" in table.when("hit Ann arm 0 --fall-roll 30").told[-1]


def test_a_value_that_falls_to_0_is_told_as_0(playing):
    more = 'states.drained = { rule = "S1", carries = { level = "number" } }'
    table = playing('{ enter = "drained", with = { level = "damage" } }', more).given("hit Ann arm 1")
    assert table.when("hit Ann arm 0").told[-1] == "Ann is now drained 0."


def test_a_misspelled_rest_is_offered_the_games_own(new_table):
    new_table(game="brp").refuses("rest wek", "did you mean week")


@pytest.mark.parametrize("lines", [["heal Ann all"], ["kill Ann", "miracle Ann"]])
def test_heal_all_ends_a_state_that_only_a_lowered_maximum_held(playing, lines):
    more = """pools.vim = { max = "4 if drained else 8" }
    states.drained = { rule = "S1" }
    states.frail = { rule = "S1", when = "vim.max < 8" }"""
    playing('{ enter = "drained" }', more).given("hit Ann arm 0").has("Ann", "drained", "frail").when(*lines).has("Ann")


def test_heal_all_ends_states_that_hold_each_other_and_begins_none_as_a_maximum_rises(playing):
    more = """pools.vim = { max = "4 if drained else 8" }
    states.drained = { rule = "S1" }
    states.weak = { rule = "S1", when = "drained or faint" }
    states.faint = { rule = "S1", when = "weak" }
    states.scarred = { rule = "S1", when = "vim < vim.max", lasting = true }"""
    table = playing('{ enter = "drained" }', more).given("hit Ann arm 0").has("Ann", "drained", "faint", "weak")
    assert table.when("heal Ann all").has("Ann").status("Ann")["pools"]["vim"]["value"] == 8
