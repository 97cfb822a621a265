"""Comparing and merging two copies of one campaign."""

from random import Random

import pytest

import ledger
import projections
from tests.support import games, random_play
from tests.support.damage import tamper
from tests.support.random_play import attempt, without_entry_numbers
from wounds import play


@pytest.fixture
def copies(table, copy_of):
    table.given("add Ann --hits 40", "add Bob --hits 40", "add Doc --hits 20 --medic-skill 80", "hit Ann head 1")
    return table, copy_of(table)


def merged(here, there, **how):
    told = play.merge(here.campaign, there.campaign, **how)
    assert ledger.verify(here.campaign.path).faults == ()
    return told


def test_the_others_entries_come_after_with_their_dice_and_authors_as_one_action(copies):
    here, there = copies
    here.given("wait 1h", "rename Bob Rob")
    damage = there.given("hit Bob chest 1d30", "treat Bob", "wait 1d6 hours").status("Bob.chest")["damage"]
    there.campaign.execute(there.command("note hello"), author="Sam", note="aside")
    merged(here, there, after=True)
    here.then("Rob.chest", damage=damage)
    last = list(here.campaign.story())[-1]
    assert (here.clock, last.author, last.note) == (3600 + there.clock, "Sam", "aside")
    assert here.when("undo").then("Rob.chest", damage=0).clock == 3600


def test_merging_twice_or_back_again_copies_nothing_twice(copies):
    here, there = copies
    here.given("hit Ann chest 2"), there.given("hit Ann chest 3")
    merged(here, there), merged(there, here)
    assert (merged(here, there).events, merged(there, here).events) == ((), ())
    here.then("Ann.chest", damage=5), there.then("Ann.chest", damage=5).given("amend 6 --damage 4")
    merged(here, there)
    here.then("Ann.chest", damage=6)


def test_a_merge_that_was_undone_can_be_made_again_and_takes_nothing_from_the_other(copies):
    here, there = copies
    there.given("hit Ann chest 3"), here.given("note hello")
    merged(here, there), here.given("undo"), merged(there, here), merged(here, there)
    here.then("Ann.chest", damage=3), there.then("Ann.chest", damage=3)


def test_what_no_longer_fits_is_named_and_kept_as_a_secret_note(copies):
    here, there = copies
    here.given("kill Bob"), there.given("hit Bob chest 3", "hit Ann chest 3")
    told = merged(here, there)
    assert [it.text[:51] for it in told.changes if it.kind == "set-aside"] == [
        "Its entry 6, `hit Bob chest 3`, is set aside: Bob i"
    ]
    assert b"hit Bob chest 3" in b"".join(projections.export(here.campaign))
    assert b"hit Bob chest 3" not in b"".join(projections.export(here.campaign, for_players=True))
    assert merged(here.given("miracle Bob"), there).events == ()


def test_the_others_undos_and_corrections_have_their_effect(copies):
    here, there = copies
    here.given("wait 1h", "note hello")
    there.given("undo", "hit Bob chest 9", "undo", "hit Bob chest 3", "wait 10m", "amend 9 --damage 4")
    there.given("insert --time 'Day 1 00:05' hit Bob head 2")
    merged(here, there, after=True)
    here.then("Ann.head", damage=0).then("Bob.chest", damage=4)
    assert projections.history(here.campaign, "Bob", "head").lines[0].at == 3900


def test_a_redo_of_a_shared_entry_is_merged(table, copy_of):
    there = copy_of(table.given("add Ann --hits 40", "hit Ann head 1", "undo")).given("redo")
    merged(table.given("note hello"), there)
    table.then("Ann.head", damage=1)


def test_diff_says_where_they_parted_and_how_they_differ(copies):
    here, there = copies
    found = projections.diff(here.given("note hello").campaign, there.given("kill Bob", "turn").campaign)
    assert (found.parted, [it.command for it in found.here], len(found.there)) == (5, ["note hello"], 2)
    assert any(it.text.startswith("Bob now dies") for it in found.changes)


def test_another_campaign_or_a_damaged_copy_is_refused(copies, new_table):
    here, there = copies
    with pytest.raises(ledger.Refused, match="another campaign"):
        merged(here, new_table(seed=99))
    tamper(there.given("note a", "note b").campaign.path, "UPDATE entries SET note = 'x' WHERE entry = 6")
    with pytest.raises(ledger.BadFile, match="entry 6"):
        merged(here, there)


@pytest.mark.parametrize("how", ["after", "alongside"])
@pytest.mark.parametrize("game", ["classic", *games.SHIPPED])
def test_merging_random_play_gives_that_play_and_any_two_branches_merge_soundly(new_table, copy_of, game, how):
    random = Random(game)
    here = new_table(game=game).given(*(random_play.CAST if game == "classic" else games.cast(game)))
    there = copy_of(here)

    def play_on(table):
        for _ in range(50):
            rules = table.campaign.game
            line = random_play.story_line(random) if game == "classic" else games.story_line(random, rules)
            entry = random.randint(8, max(8, table.campaign.newest()))
            other = random.choice(
                [f"amend {entry} {line}", f"insert {entry} {line}", f"retract {entry}", "undo", "redo"]
            )
            attempt(table, other if random.random() < 0.2 and table.campaign.newest() > 12 else line)

    play_on(there)
    merged(here, there)
    assert without_entry_numbers(here.campaign.state()) == without_entry_numbers(there.campaign.state())
    play_on(here), play_on(there)
    merged(here, there, **{how: True}), merged(there, here, after=how == "after"), merged(here, there)
    assert (merged(here, there).events, merged(there, here).events) == ((), ())


def test_at_the_command_line(wounds):
    wounds("init", "add Ann --hits 20", "fork copy.db", "hit Ann head 1", "-c copy.db hit Ann chest 2")
    assert "parted after entry 2" in wounds("diff copy.db")
    assert "Dry run" in wounds("merge copy.db --dry-run")
    assert "the chest for 2" in wounds("merge copy.db")
    assert "nothing to merge" in wounds("merge copy.db")
    assert "nothing to merge" in wounds("merge campaign.db")


def test_namesakes_stay_apart_in_later_merges_and_in_both_directions(copies):
    here, there = copies
    here.given("add Wolf --st 8 --npc", "add Orc --st 9 --npc --count 2", "add Eve --st 9")
    there.given("add Wolf --st 50 --hidden", "add Orc --st 9 --npc --count 2", "add Eve --st 9")
    told = merged(here, there.given("hit Wolf chest 20", "hit Ann chest 1 --by Wolf", "hit Orc2,Eve chest 1"))
    assert "Its Wolf is Wolf2 here, since that name was taken." in [it.text for it in told.changes]
    merged(here, there.given("rename Wolf Fang", "hit Fang chest 1", "amend 7 --st 10"))
    here.then("Wolf", st=8).then("Fang", st=29).then("Orc2", st=9).then("Orc4", st=9, full_st=10).then("Eve", st=8)
    assert b"Fang" not in b"".join(projections.export(here.campaign, for_players=True))
    merged(there, here.given("hit Wolf chest 2", "hit Orc4 chest 2"))
    there.then("Wolf2", st=6).then("Orc2", st=7).then("Fang", st=29)


@pytest.mark.parametrize("correction", ["amend 5 --damage 9", "retract 5", "insert 5 hit Ann head 2"])
def test_their_undo_of_a_shared_correction_and_a_later_redo_both_come_through(table, copy_of, correction):
    table.given("add Ann --hits 40", "note a", "note b", "hit Ann head 1", "note c", correction)
    there, corrected = copy_of(table), table.status("Ann.head")["damage"]
    merged(table.given("note d"), there.given("undo"))
    merged(table.then("Ann.head", damage=1), there.given("redo"))
    assert merged(table.then("Ann.head", damage=corrected), there).events == ()


def test_two_amends_of_one_entry_are_joined_unless_they_conflict(copies):
    here, there = copies
    merged(here.given("amend 5 --name Bob"), there.given("amend 5 --damage 7"))
    told = merged(here.then("Bob.head", damage=7), there.given("amend 5 --name Doc"))
    assert "amended its entry 5 otherwise" in told.changes[-1].text


@pytest.mark.parametrize(
    "both",
    [
        ["undo", "hit Ann chest 7"],
        ["insert 3 hit Ann chest 1d6"],
        ["session start", "add Orc --st 9 --npc", "hit Orc chest 2", "amend 8 --damage 3"],
        ["hit Ann chest 2", "hit Ann chest 2"],
    ],
)
def test_the_same_command_at_the_same_point_of_both_is_one(copies, both):
    here, there = copies
    there.campaign.execute(there.command(both[0]), author="Sam")  # so that the two logs differ
    alone = without_entry_numbers(there.given(*both[1:]).campaign.state())
    assert merged(here.given(*both), there).summary == []
    assert without_entry_numbers(here.campaign.state()) == alone


def test_what_follows_it_is_merged_and_may_correct_it(copies):
    here, there = copies
    here.given("note first", "add Orc --st 9 --npc", "hit Orc chest 2")
    told = merged(here, there.given("add Orc --st 9 --npc", "hit Orc chest 2", "amend 7 --damage 3", "hit Orc head 1"))
    assert "The other copy also has this one's entries 7 and 8, which count once." in [it.text for it in told.changes]
    merged(there, here.then("Orc.chest", damage=3).then("Orc.head", damage=1))
    assert (there.status("Orc.chest")["damage"], merged(here, there).events) == (3, ())


@pytest.mark.parametrize("first", ["hit Bob head 1", "wait 1m", "undo"])
def test_at_another_point_it_is_another_blow(copies, first):
    here, there = copies
    merged(here.given(first, "hit Ann chest 7"), there.given("hit Ann chest 7"))
    here.then("Ann.chest", damage=14)


def test_the_remark_on_such_a_command_is_not_lost(copies):
    here, there = copies
    there.campaign.execute(there.command("hit Ann chest 7"), note="from behind")
    merged(here.given("hit Ann chest 7"), there)
    assert b"from behind" in b"".join(projections.export(here.then("Ann.chest", damage=7).campaign))
    assert merged(here, there).events == ()


@pytest.fixture
def bleeding(table, copy_of):
    """Ann has 7m 9s to live, in both copies."""
    table.given(
        "add Ann --st 20", "add Bob --st 20", "add Doc --hits 20 --medic-skill 80", "hit Ann chest 8 --type cut"
    )
    return table, copy_of(table)


def test_time_that_passed_in_both_needs_the_referees_word(bleeding):
    here, there = bleeding
    here.given("wait 4m"), there.given("wait 5m")
    with pytest.raises(ledger.Refused, match="time has passed in both copies, 4m here and 5m there"):
        merged(here, there)
    merged(here, there, after=True)
    merged(here.then("Ann", alive=False).given("undo"), there, alongside=True)
    assert here.then("Ann", alive=True).clock == 300


def story_of(table):
    told = projections.history(table.campaign, "Bob").lines
    return table.clock, [(line.at, line.location) for line in told if line.event == "hit"]


def test_alongside_orders_both_by_the_clock_and_merges_back(bleeding):
    here, there = bleeding
    here.given("wait 2m", "hit Bob head 1", "wait 2m", "hit Bob abdomen 1")
    there.given("wait 1m", "hit Bob chest 1", "hit Bob chest 9", "retract 8", "wait 3m", "hit Bob abdomen 1", "wait 1m")
    there.given("hit Bob head 1", "amend 13 --location left-arm")
    merged(here, there, alongside=True), merged(there, here)
    expected = 300, [(60, "chest"), (120, "head"), (240, "abdomen"), (300, "left-arm")]
    assert story_of(here) == story_of(there) == expected
    assert (merged(here, there).events, merged(there, here).events) == ((), ())


def test_alongside_takes_nobodys_medic_or_rest(bleeding):
    here, there = bleeding
    here.given("treat Ann", "cauterize Ann chest", "wait 9h")
    there.given(
        "treat Ann", "cauterize Ann chest", "wait 1h", "add Eve --st 9 --medic-skill 80", "hit Bob chest 8 --type cut"
    )
    merged(here, there.given("rest 2h --medic Eve").then("Bob", alive=True), alongside=True)
    spans = [
        ledger.spell(it.step.command) for it in here.then("Bob", alive=True).campaign.story() if it.step.entry == 8
    ]
    assert spans == ["wait 1h", "rest 2h --medic Eve", "wait 6h"]
    here.given("insert 2 note earlier").then("Bob", alive=True)


def test_a_span_can_be_inserted_alongside_time_that_has_passed(bleeding):
    here = bleeding[0].given("wait 1h").refuses("insert --time 'Day 1 00:05' --alongside wait 2h", "has not come yet")
    here.refuses("insert 5 --alongside wait 1m", "needs a").refuses(
        "insert --time 'Day 1' --alongside kill Bob", "needs a"
    )
    assert (
        here.given("insert --time 'Day 1 00:05' --alongside wait 1m --medic Doc").then("Ann", alive=True).clock == 3600
    )


def both_type(line, here, there):
    """Two rows that are written in the same second by the same author would be one and the same."""
    here.given(line), there.campaign.execute(there.command(line), author="Sam")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["wait 4m"], ["wait 4m --moved Bob"]),
        (["amend 6 wait 5m"], ["wait 4m"]),
        (["wait 4m"], ["amend 6 wait 5m"]),
        (["amend 6 wait 4m"], ["amend 6 wait 5m"]),
        (["insert 5 wait 4m"], ["insert 5 wait 3m"]),
    ],
)
def test_time_counts_however_it_was_added(table, copy_of, ours, theirs):
    table.given("add Ann --st 20", "add Bob --st 20", "note a", "hit Ann chest 8 --type cut", "wait 1m")
    there = copy_of(table).given(*theirs)
    with pytest.raises(ledger.Refused, match="time has passed in both"):
        merged(table.given(*ours), there)
    merged(table, there, alongside=True), merged(there, table)
    assert (table.then("Ann", alive=True).clock, there.clock, merged(table, there).events) == (300, 300, ())


@pytest.mark.parametrize(("how", "clock", "damage"), [("after", 7200, 4), ("alongside", 3600, 2)])
def test_equal_spans_are_for_the_referee_to_judge_too(copies, how, clock, damage):
    both_type("wait 1h", *copies), both_type("hit Bob chest 2", *copies)
    with pytest.raises(ledger.Refused, match="time has passed in both"):
        merged(*copies)
    merged(*copies, **{how: True})
    assert copies[0].then("Bob.chest", damage=damage).clock == clock


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["hit Bob chest 7"], ["hit Bob chest 6", "amend 6 --damage 7"]),
        (["undo", "hit Bob chest 7"], ["retract 5", "hit Bob chest 7"]),
    ],
)
def test_twins_are_found_in_the_story_as_it_stands(copies, ours, theirs):
    here, there = copies
    merged(here.given(*ours), there.given(*theirs)), merged(there, here)
    here.then("Bob.chest", damage=7), there.then("Bob.chest", damage=7)


def test_a_later_undo_of_a_twin_reaches_the_other(copies):
    here, there = copies
    both_type("hit Bob chest 7", here, there), merged(here, there)
    merged(here, there.given("undo", "hit Bob chest 5"))
    here.then("Bob.chest", damage=5)


@pytest.mark.parametrize("seed", range(8))
def test_after_merging_both_ways_the_next_command_of_both_is_one(copies, seed):
    random, (here, there) = Random(seed), copies
    for number in range(1, 4):
        for table, where in ((here, "chest"), (there, "abdomen")):
            lines = [
                f"hit Ann {where} {number}",
                f"wait {random.randint(1, 9)}m --moved {'Ann' if table is here else 'Bob'}",
                f"note {where}",
            ]
            table.given(*random.sample(lines, 3), *[f"hit Doc {where} 1", "undo"][: random.randint(0, 2)])
        merged(here, there, **{random.choice(["after", "alongside"]): True}), merged(there, here)
        both_type("hit Bob head 1", here, there)
        for into, other in random.sample([(here, there), (there, here)], 2):
            merged(into, other)
            into.then("Bob.head", damage=number)
        assert here.clock == there.clock


def test_what_they_correct_after_an_alongside_merge_is_made_or_named(copies):
    here, there = copies
    merged(here.given("wait 1h"), there.given("hit Bob chest 3", "rest 2h", "retract 6"), alongside=True)
    merged(here.then("Bob.chest", damage=0), there.given("undo"))
    told = merged(here.then("Bob.chest", damage=3), there.given("undo"))
    assert "that span was merged alongside" in told.changes[-1].text


def test_merging_back_keeps_the_order_and_a_later_alongside_the_clock(table, copy_of):
    there = copy_of(table.given("add Ann --st 12", "add Bob --st 12")).given("wait 2h", "hit Ann la 9 --type cut")
    merged(table.given("wait 1h"), there, after=True), merged(there, table)
    assert there.then("Ann", alive=True).status("Ann")["doom"] == table.status("Ann")["doom"]
    merged(table.given("wait 1m"), there.given("hit Bob head 1", "wait 2m"), alongside=True)
    assert story_of(table) == (10920, [(10800, "head")])


def test_the_others_time_kills_nobody_unasked(table, copy_of):
    there = copy_of(table.given("add Ann --st 12")).given("wait 1h")
    with pytest.raises(ledger.Refused, match="1h that passed in one copy would kill Ann"):
        merged(table.given("hit Ann la 9 --type cut"), there)
    merged(there, table.then("Ann", alive=True)), merged(table, there)
    assert table.then("Ann", alive=True).clock == there.then("Ann", alive=True).clock == 3600


@pytest.mark.parametrize(("then", "how"), [([], {}), (["turn"], {"alongside": True})])
def test_one_turns_save_is_made_once(new_table, copy_of, then, how):
    there = copy_of(here := new_table(game="5e").given("add Ann --hp 12", "hit Ann 14"))
    here.given("death-save Ann --save-roll 1", *then), there.given("death-save Ann --save-roll 2", *then)
    assert "entry 4 here has that roll already" in repr(merged(here, there, **how).changes)
    merged(there, here.has("Ann", "dying", failures=2))
    there.has("Ann", "dying", failures=1)


def test_nor_does_ours_kill_by_a_wound_that_they_inserted_before_it(table, copy_of):
    there = copy_of(table.given("add Ann --st 12")).given("insert 2 hit Ann la 9 --type cut")
    with pytest.raises(ledger.Refused, match="would kill Ann"):
        merged(table.given("wait 1h"), there)


def test_a_command_for_namesakes_is_no_twin(copies):
    here, there = copies
    merged(here.given("add Gob --hits 9 --npc"), there.given("add Gob --hits 20 --npc")), merged(there, here)
    both_type("hit Gob chest 3", here, there), merged(here, there)
    here.then("Gob.chest", damage=3).then("Gob2.chest", damage=3)
    assert here.campaign.secret_names() == there.campaign.secret_names() == []


def test_a_twin_that_is_undone_with_its_merge_does_not_come_back(copies):
    here, there = copies
    both_type("hit Bob chest 7", here, there), merged(here, there)
    merged(here.given("undo 2"), there), merged(there, here)
    here.then("Bob.chest", damage=0), there.then("Bob.chest", damage=0)


def test_their_redo_of_a_span_that_was_merged_alongside_adds_no_time(copies):
    here, there = copies
    merged(here.given("wait 3h"), there.given("wait 1h"), alongside=True)
    merged(here, there.given("undo")), merged(here, there.given("redo"))
    assert here.clock == 3 * 3600
