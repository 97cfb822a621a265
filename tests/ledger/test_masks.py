"""A secret name stays secret until the referee says otherwise, whatever becomes of the entries."""

from random import Random

import msgspec
import pytest

import ledger
import projections
from ledger.storage import snapshots
from tests.support import games, random_play
from tests.support.random_play import attempt, dump
from wounds import play


def seen_by_players(table):
    campaign, who = table.campaign, {"for_players": True}
    status = projections.status(campaign, **who)
    read = [status, list(projections.replay(campaign, **who)), projections.stats(campaign, **who)]
    for name, shown in status.characters.items():
        read += [projections.history(campaign, name, **who)]
        read += [projections.autopsy(campaign, name, chances=False, **who)] if not shown.alive else []
    exports = (b"".join(projections.export(campaign, format, **who)) for format in ("csv", "md"))
    return b" ".join([msgspec.json.encode(read), *exports]).decode()


def masked(table, line):
    return [it.text for it in table.account(line).changes if it.kind in ("masked", "revealed")]


@pytest.fixture
def fight(new_table):
    """The next entry is 3."""
    return new_table(game="5e").given("add Ann --hp 50 --player Kim")


@pytest.mark.parametrize("secret", ["--alias Count", "--hidden"])
@pytest.mark.parametrize("change", ["retract 3", "amend 3 --name Vlad", "amend 3 add Vlad --hp 9", "amend 3 note x"])
def test_a_name_stays_masked_when_its_add_is_gone(fight, secret, change):
    fight.given(f"add Strahd --hp 9 {secret}", "hit Ann 3 --by Strahd")
    assert masked(fight, change) == ["The name Strahd stays masked for the players, until `reveal Strahd`."]
    assert ("Strahd" in seen_by_players(fight), "Vlad" in seen_by_players(fight)) == (False, False)
    assert "Strahd" in seen_by_players(fight.given("reveal strahd"))
    assert "Strahd" not in seen_by_players(fight.given("undo"))


@pytest.mark.parametrize("change", ["amend 4 --damage 30", "retract 5", "undo"])
def test_an_alias_outlasts_the_edit_that_gave_it(fight, new_table, change):
    fight.given("add Strahd --hp 9 --npc", "hit Strahd 1", "edit Strahd --alias Count --con 12")
    assert masked(fight, change) == ["The players still know Strahd as Count, until `edit Strahd --alias none`."]
    for table in (fight, new_table(fight.campaign.path)):
        assert ("Strahd" in seen_by_players(table), "Count" in seen_by_players(table)) == (False, True)
    assert "Strahd" in seen_by_players(fight.given("edit Strahd --alias none"))
    assert ledger.verify(fight.campaign.path).faults == ()


def test_an_alias_waits_for_whoever_is_added_under_that_name(fight):
    fight.given("add Strahd --hp 9 --alias Count", "undo")
    assert "still know Strahd as Count" in masked(fight, "add Strahd --hp 90 --npc")[0]
    assert "Strahd" in seen_by_players(fight.given("undo", "add Strahd --hp 90 --npc --alias none"))


def test_a_name_that_was_used_only_while_hidden_stays_secret(fight):
    fight.given("add Strahd --hp 9 --hidden", "rename Strahd Vasili", "reveal Vasili")
    assert masked(fight, "retract 4") == ["Strahd stays hidden from the players, until `reveal Strahd`."]
    assert "Strahd" not in seen_by_players(fight)


@pytest.mark.parametrize(
    "lines",
    [
        ["reveal Strahd", "undo", "redo"],
        ["reveal Strahd", "retract 4", "undo"],
        ["reveal Strahd", "hide Strahd", "undo"],
        ["amend 3 --no-hidden"],
        ["edit Strahd --alias Count", "undo 2", "add Strahd --hp 9"],
        ["undo", "add Strahd --hp 9 --npc"],
    ],
)
def test_the_referees_own_word_stands(fight, lines):
    assert "Strahd" in seen_by_players(fight.given("add Strahd --hp 9 --hidden", *lines))


def test_a_correction_says_nothing_of_one_who_is_hidden_again(fight):
    assert masked(fight.given("add Bandit --hp 9 --npc", "hit Ann 1", "hide Bandit"), "amend 4 --damage 2") == []


@pytest.mark.parametrize("gone", [["kill Strahd"], ["retire Strahd"], ["kill Strahd", "retire Strahd"]])
@pytest.mark.parametrize(
    ("secret", "word"), [("--alias Count", "edit Strahd --alias none"), ("--hidden", "reveal Strahd")]
)
def test_the_dead_and_the_retired_can_be_unmasked(fight, gone, secret, word):
    fight.given(f"add Strahd --hp 9 {secret}", "hit Ann 3 --by Strahd", *gone, "session start", "hit Ann 1", word)
    assert "Strahd" in seen_by_players(fight)
    assert projections.stats(fight.campaign, session=1).total.blows_taken == 1
    for format in ("html", "md"):
        assert b"Ann" in b"".join(projections.export(fight.campaign, format, session=1))
    assert len(projections.states(fight.campaign, "Strahd").moves) == gone.count("kill Strahd")


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["kill Strahd"], ["edit Strahd --alias Count --con 12"]),
        (["note a"], ["edit Strahd --alias Count", "undo"]),
        (["retire Strahd"], ["edit Strahd --alias Count", "rename Strahd Vlad", "hit Ann 1 --weapon Vlad"]),
    ],
)
def test_a_merge_keeps_the_other_copys_secrets(fight, copy_of, ours, theirs):
    there = copy_of(fight.given("add Strahd --hp 9 --npc", "hit Ann 1 --by Strahd")).given(*theirs)
    play.merge(fight.given(*ours).campaign, there.campaign)
    assert ("Strahd" in seen_by_players(fight), "Vlad" in seen_by_players(fight)) == (False, False)
    assert play.merge(fight.given("edit Strahd --alias none").campaign, there.campaign).events == ()


@pytest.mark.parametrize("secret", ["--alias Hood", "--hidden"])
def test_nor_does_a_namesake_give_one_away(fight, copy_of, secret):
    there = copy_of(fight).given("add Varis --hp 15 --npc", "hit Ann 1 --by Varis")
    play.merge(fight.given(f"add Varis --hp 15 {secret}").campaign, there.campaign)
    assert "Varis" not in seen_by_players(fight)


def test_no_two_npcs_come_to_share_an_alias(fight, copy_of):
    there = copy_of(fight).given("add Thief --hp 9 --alias Hood")
    fight.given("add Varis --hp 9 --npc", "add Guard --hp 9 --npc", "edit Varis --alias Hood", "amend 5 --name Guard")
    play.merge(fight.campaign, there.campaign)
    assert len(projections.status(fight.campaign, for_players=True).characters) == 4


def test_a_word_of_a_masked_name_is_enough_to_reveal_it(fight):
    fight.given("add 'Lord Varis' --hp 9 --hidden", "hit Ann 1 --by Varis", "retract 3", "reveal Varis")
    assert "Lord Varis" in seen_by_players(fight)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["classic", *games.SHIPPED])
def test_no_correction_or_merge_gives_a_secret_name_away(new_table, copy_of, monkeypatch, name, seed):
    monkeypatch.setattr(snapshots, "_LEAST_GAP", 15)
    monkeypatch.setattr(snapshots, "_GAP_PER_CHARACTER", 1)
    random, here = Random(f"{name}{seed}"), new_table(game=name, seed=seed)
    game, sheet = here.campaign.game, games.SHEETS.get(name, ["--st 9"])[0]
    here.given(*(games.cast(name) if game.definition else random_play.CAST))
    first = here.entry(f"add Zarquon {sheet} --hidden")
    here.given(f"add Xerxes {sheet} --alias Stranger", f"add Quixote {sheet} --npc", "edit Quixote --alias Knight")
    secrets, there = ["Zarquon", "Xerxes", "Quixote"], copy_of(here)

    def play_on(table, newcomer):
        table.given(f"add {newcomer} {sheet} {random.choice(['--hidden', '--alias Shade'])}")
        secrets.append(newcomer)
        for _ in range(25):
            who, entry = random.choice(secrets), random.randint(first, table.campaign.newest())
            line = games.story_line(random, game) if game.definition else random_play.story_line(random)
            line = random.choice([line, line.replace("Ann", who), f"kill {who}", f"retire {who}"])
            line = line.replace("--by Orc", f"--by {who}").replace("--by Foe", f"--by {who}")
            changes = [f"amend {entry} {line}", f"insert {entry} {line}", f"retract {entry}", "undo", "undo 3", "redo"]
            changes += [f"amend {entry} --name Vlad", f"amend {entry} --no-alias"]
            attempt(table, random.choice([line] * 6 + changes))

    def check(table):
        told = seen_by_players(table)
        assert [it for it in secrets if it in told] == []
        assert dump(table.campaign.replay()) == dump(table.campaign.state())

    play_on(there, "Ozymandias")
    check(there)
    secrets.remove("Ozymandias")  # this copy has not heard of them yet
    play_on(here, "Yggdrasil")
    check(here)
    secrets.append("Ozymandias")
    for into, other in ((here, there), (there, here)):
        into.campaign.merge(other.campaign, **{"alongside" if seed else "after": True})
        check(into)
        assert ledger.verify(into.campaign.path).faults == ()
