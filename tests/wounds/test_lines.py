"""Lines as people type them: groups, dice, names without quotes, and a world's own dates."""

import itertools
import re
from collections import Counter
from pathlib import Path

import pytest

import ledger
from ledger import Invalid, Refused, read_command
from ledger.model import limits
from ledger.model.commands.fields import fields_of
from ledger.model.notation import parse_dice
from tests.support import games
from wounds.chat import reply

MONTHS = "'calendar=Daybreak:30, Deep Winter:2, Harvestmoon:31'"


@pytest.fixture
def band(table):
    return table.given(
        "add Ann --hits 20", "add Doc --hits 20 --medic-skill 80 --player Sam", "add Orc --st 11 --npc --count 3",
        "add 'Sir Aldric' --st 14 --armor 2", "kill Orc2",
    )  # fmt: skip


def said(table, line, **who):
    return " ".join(reply(table.campaign, line, **who))


class TestGroups:
    def test_a_range_skips_the_dead_and_says_so(self, band):
        assert "Orc2 is skipped: Orc2 is dead" in said(band, "hit Orc1..3 chest 2")
        band.then("Orc3", st=9).when("undo").then("Orc1", st=11)

    def test_a_group_skips_those_without_the_condition_until_nobody_is_left(self, band):
        band.given("hit Aldric chest 4 --type cut", "infect Aldric chest", "cure party infected")
        band.refuses("cure party infected", "does not have the condition")

    @pytest.mark.parametrize("targets", ["Orc1,Orc2", "Orc2,Orc1..3", "party,Orc2"])
    def test_one_who_is_named_is_never_skipped(self, band, targets):
        band.refuses(f"hit {targets} chest 2", "Orc2 is dead")

    def test_a_correction_and_a_player_skip_too(self, band):
        band.given("hit Ann chest 9", "insert 6 hit Orc1..3 chest 2").then("Orc3", st=9)
        assert "Doc dresses Ann's chest" in said(band, "treat party", player="Sam")


class TestDice:
    @pytest.mark.parametrize(
        ("typed", "label", "sides", "total"),
        [
            ("1D8 + 1 + 1d4", "1d8+1d4+1", (8, 4), lambda a, b: a + b + 1),
            ("2d6x2", "2d6x2", (6, 6), lambda a, b: 2 * (a + b)),
            ("(2d4+1)*3", "2d4x3+3", (4, 4), lambda a, b: 3 * (a + b + 1)),
            ("1d6-1d4", "1d6-1d4", (6, 4), lambda a, b: max(0, a - b)),
        ],
    )
    def test_sums_and_multiples(self, typed, label, sides, total):
        dice, ways = parse_dice(typed), list(itertools.product(*(range(1, each + 1) for each in sides)))
        exact = {value: count / len(ways) for value, count in Counter(itertools.starmap(total, ways)).items()}
        assert (dice.label, parse_dice(label), dice.low, dice.high) == (label, dice, min(exact), max(exact))
        assert dice.chances() == pytest.approx(exact)
        assert {dice.total(dice.faces(str(key))) for key in range(1000)} == exact.keys()

    @pytest.mark.parametrize("typed", ["2d6+1x2", "1d6+", "1d6x0", "d", "1d6+d", "100d6+1d6", "1d100x101", "(1d6"])
    def test_anything_unclear_or_too_large_is_refused(self, typed):
        with pytest.raises(Invalid):
            parse_dice(typed)

    @pytest.mark.parametrize("game", games.SHIPPED)
    def test_in_every_game(self, new_table, game):
        table = new_table(game=game).given(*games.cast(game), "house-rules dice=high", "hit Ann 1d4x2+1+1d2")
        assert " for 11" in table.told[0]

    @pytest.mark.parametrize(
        "hazard",
        ["burn Ann random 2", "blast Ann random 2 --open", "frostbite Ann random --part feet",
         "chemical Ann poison 2 --location random", "electricity Ann low 2 --in random --out random --save-under 18"],
    )  # fmt: skip
    def test_a_hazard_rolls_a_location_that_it_can_strike_and_keeps_it(self, band, hazard):
        for _ in range(8):
            band.given("turn", "miracle Ann", f"hazard {hazard}", "heal Ann all")
        entry = band.entry(f"hazard {hazard}")
        place = band.events(ledger.events.LocationRolled)[0].location
        assert band.given("insert 5 wait 7s").campaign.steps_of(entry)[0].step.events[0].location == place

    def test_a_plural_gives_both_sides_unless_one_has_its_own(self, table):
        sheet = table.given("add Ann --hits 23,left-arm=9,arms=12 --armor legs=1").status("Ann")["sheet"]
        assert [sheet["hits"][it] for it in ("left-arm", "right-arm", "head")] == [9, 12, 23]
        assert sheet["armor"] == {"left-leg": 1, "right-leg": 1}


class TestChat:
    @pytest.mark.parametrize(
        ("line", "answer"),
        [
            ("Hit Sir Aldric la 9", "left arm for 7, after armour of 2."),
            ("hit Ann,sir aldric la 1", "Entries 7 to 8"),
            ("hit Ann la 1 --by Sir Aldric", "Sir Aldric hits"),
            ("STATUS Sir Aldric", "unhurt"),
            ('Note the door is 6" thick, at -3 to force', 'Note: the door is 6" thick, at -3 to force'),
            ("Session Start The long road", "A session begins: The long road."),
            ("edit Ann --medic-skill 80%", "medic skill 80"),
        ],
    )
    def test_it_is_understood(self, band, line, answer):
        assert answer in said(band, line)

    def test_a_secret_name_is_not_joined_for_players(self, band):
        band.given("add 'Lord Varis' --st 9 --hidden")
        assert said(band, "history Lord Varis", player="Sam") == said(band, "history Lord Vader", player="Sam")

    def test_help_lists_what_the_asker_may_use(self, band):
        def listed(**who):
            return set(re.findall(r"^  ([a-z-]+)  ", said(band, "help", **who), re.M))

        assert ({"treat", "undo", "status"} <= listed(player="Sam"), "hit" in listed()) == (True, True)
        assert (listed(player="Sam") & {"hit", "log", "add"}, listed(for_players=True) & {"treat"}) == (set(), set())


class TestCalendar:
    @pytest.mark.parametrize(
        "start", ["31 Harvestmoon 1241 06:30", "31st of harvestmoon, 1241, 06:30", "Harvestmoon 31, 1241 06:30",
                  "1241-03-31 06:30"],
    )  # fmt: skip
    def test_dates_are_read_as_they_are_written(self, table, start):
        table.given(f"house-rules 'start={start}' {MONTHS}", "wait --until '2 Deep Winter 1242'")
        calendar = table.campaign.calendar()
        assert (calendar.format(0), table.clock) == ("31 Harvestmoon 1241 06:30:00", 31 * 86400 + 63_000)
        assert all(calendar.parse(calendar.format(at)) == at for at in range(0, 10**7, 43_201))

    def test_at_the_command_line_without_quotes_and_in_a_file(self, wounds):
        wounds(
            "init --game 5e", f"house-rules {MONTHS} start=12 Harvestmoon 1241", "wait --until 1 Daybreak 1242 07:00"
        )
        assert "13 Harvestmoon 1241 00:00:00" in wounds("status --time 13 Harvestmoon 1241")
        Path("rules.toml").write_text(wounds("house-rules --toml"))
        assert "12 Harvestmoon 1241" in wounds("-c other.db init --house-rules rules.toml")
        wounds.fails("status --time '3 Deep Winter 1242'", "Deep Winter has 2 days")
        wounds.fails("status --time '3 Harvestmon 1242'", "did you mean Harvestmoon")
        wounds.fails("house-rules calendar=none", "start: give a date")
        wounds.fails("house-rules calendar=Frost", "each month with its 1 to 999 days")


class TestLimits:
    def test_a_miracle_does_not_pass_the_limit_in_play(self, band, monkeypatch):
        monkeypatch.setattr(limits, "CHARACTERS_IN_PLAY", 5)
        band.refuses("miracle Orc2", "5 characters can be in play")

    def test_an_amend_too_far_back_is_refused_before_anything_is_decided(self, band, monkeypatch):
        monkeypatch.setattr(limits, "CORRECTION_EVENTS", 5)
        with pytest.raises(Invalid, match="5 events"):
            band.campaign.execute(band.command("amend 2 --hits 9"), progress=pytest.fail)

    def test_a_long_key_names_its_limit(self, wounds):
        wounds("init")
        wounds.fails(f"house-rules {'k' * 81}=1", "can have 80 characters at the most")

    @pytest.mark.parametrize("game", ["classic", *games.SHIPPED])
    def test_no_wrong_value_in_any_field_gets_a_raw_error(self, new_table, game):
        table = new_table(game=game)
        wrong = ["", "x" * 20_000, "lots", -1, 1.5, 10**12, [""], ["x" * 99], {"": ""}, {"k": []}, [{"name": ""}], True]
        for name, kind in table.campaign.game.story_commands.items():
            needed = {
                it.key: (*it.choices, 1 if int in it.kinds else "Ann")[0] for it in fields_of(kind) if it.required
            }
            for field, value in itertools.product(fields_of(kind), wrong):
                with pytest.raises(Refused) as refusal:
                    given = read_command({"command": name, **needed, field.key: value}, table.campaign.game)
                    table.campaign.execute(given, dry_run=True)
                    raise Refused("it was accepted")
                assert not re.search(
                    r"Expected `|\$\.|`(str|int|array|object)|regex|Object", text := str(refusal.value)
                ), text
