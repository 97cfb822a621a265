"""A table of people: sides, players, authors, and secrets that change."""

import re
from pathlib import Path
from random import Random

import msgspec
import pytest

import ledger
import projections
from ledger.engine.wrapping import as_played
from ledger.model.commands.fields import patient_of
from tests.support import games, random_play
from tests.support.damage import tamper
from wounds.chat import answer, reply


@pytest.fixture
def seated(table):
    return table.given(
        "house-rules dice=high",
        "add Ann --hits 20 --player Kim",
        "add Doc --hits 20 --medic-skill 80 --player Sam",
        "add Mule --hits 20 --ally",
        "add Orc --hits 20 --count 2 --side Orcs",
        "add Shaman --hits 20 --side orcs --medic-skill 80",
        "add Lurker --hits 20 --side orcs --hidden",
    )


def said(table, line, player="Sam"):
    return " ".join(reply(table.campaign, line, player=player))


def hurt(table):
    return [each.name for each in table.campaign.state().cast() if each.hurt]


def everything_for_players(campaign, names=()):
    who = {"for_players": True}
    read = [
        projections.status(campaign, **who),
        projections.status(campaign, player="Sam"),
        projections.cast(campaign, **who),
    ]
    read += [list(projections.replay(campaign, **who)), projections.sessions(campaign, **who)]
    for name in names:
        read += [projections.history(campaign, name, **who), projections.states(campaign, name, **who)]
        read += [
            reply(campaign, f"{command} '{name}'", player="Sam")
            for command in ("status", "autopsy", "export --character")
        ]
    exports = (b"".join(projections.export(campaign, format, **who)) for format in ("csv", "md", "html", "digest"))
    return b" ".join([msgspec.json.encode(read), *exports]).decode()


class TestSides:
    @pytest.mark.parametrize(
        ("group", "members"),
        [("party", ["Ann", "Doc", "Mule"]), ("ORCS", ["Orc1", "Orc2", "Shaman"]), ("npcs", ["Orc1", "Orc2", "Shaman"])],
    )
    def test_a_side_is_a_group_without_its_hidden(self, seated, group, members):
        assert hurt(seated.when(f"hit {group} chest 1")) == members

    def test_another_side_is_of_npcs_unless_they_have_a_player(self, seated):
        seated.then("Orc1", npc=True, side="orcs").when("add Spy --st 9 --side orcs --player Lee").then(
            "Spy", npc=False
        )

    def test_a_side_and_a_character_never_share_a_name(self, seated):
        seated.refuses("add Orcs --st 9", "the name of a side").refuses("edit Ann --side mule", "Mule is a character")

    def test_an_implied_or_attending_medic_keeps_to_their_side_and_a_named_one_does_not(self, seated):
        seated.given("hit party,orcs chest 9", "treat Orc1").then("Orc1.chest", damage=5)
        seated.when("wait 1s --medic Doc").then("Mule.chest", damage=5).then("Orc2.chest", damage=9)
        seated.when("kill Shaman").refuses("treat Orc2", "nobody on Orc2's side is a medic")
        seated.when("treat Orc2 --medic Doc").then("Orc2.chest", damage=5)

    def test_an_ally_is_warned_of_and_rested_with_the_party_and_keeps_its_numbers_secret(self, seated):
        seated.given("add Dog --st 9 --ally", "hit Dog chest 8 --type cut", "wait 1h --stop-before-death")
        seated.then("Dog", alive=True).when("heal Dog all", "hit Mule chest 2", "rest --until-healed")
        assert (hurt(seated), "sheet" in seated.status("Mule", for_players=True)) == ([], False)

    def test_status_groups_by_side(self, seated):
        assert re.search(r"Ann.*Mule.*Side: orcs.*Orc1", reply(seated.campaign, "status")[0], re.S)

    def test_a_roster_gives_players_and_sides(self, wounds):
        Path("party.csv").write_text("Name,HP,Player,Side\nAnn,9,Kim,\nOrc,9,,orcs\n")
        wounds("init --game 5e", "add --from party.csv")
        sheets = [it["sheet"] for it in wounds.json("status")["characters"].values()]
        assert [(it["player"], it["side"], it["npc"]) for it in sheets] == [
            ("Kim", "party", False),
            (None, "orcs", True),
        ]


class TestPlayers:
    def test_care_comes_from_their_own_character_and_is_entered_under_their_name(self, seated):
        assert "Doc dresses Ann's chest" in said(seated.given("hit Ann,Orc1 chest 9"), "treat Ann", "sam")
        assert "Doc" in said(seated, "treat Orc1")
        assert [(it.entry, it.author) for it in projections.log(seated.campaign, author="SAM")] == [
            (11, "Sam"),
            (12, "Sam"),
        ]
        assert b'"Sam"' in b"".join(projections.export(seated.campaign, "csv"))

    @pytest.mark.parametrize(
        ("line", "reason"),
        [
            ("hit Orc1 chest 5", "`hit` is for the referee"),
            ("heal Doc all", "`heal` is for the referee"),
            ("turn", "`turn` is for the referee"),
            ("treat Ann --medic Shaman", "Shaman is not Sam's character"),
            ("treat Ann --roll 4", "the ledger rolls for players"),
            ("treat Ann --kit doctor", "leave out --kit"),
            ("treat Ann --dry-run", "for the referee"),
            ("treat Lurker", "'Lurker' is not a character"),
            ("activity party resting", "Ann is not Sam's character"),
            ("note psst --secret", "leave out --secret"),
            ("note hello --note aside", "leave out --note"),
            ("undo", "only their own action"),
            ("retract 9", "for the referee"),
        ],
    )
    def test_all_else_is_refused(self, seated, line, reason):
        newest = seated.given("hit Ann chest 9").campaign.newest()
        assert (reason in said(seated, line), seated.campaign.newest()) == (True, newest), said(seated, line)

    def test_the_house_rule_lets_them_type_their_throws(self, seated):
        assert "9 to 6" in said(seated.given("house-rules players_roll=table", "hit Ann chest 9"), "treat Ann --roll 3")

    def test_they_undo_only_their_own_newest_action(self, seated):
        said(seated, "note hello"), said(seated, "note again")
        assert "only their own" in said(seated, "undo", "Kim")
        assert "undone" in said(seated, "undo")
        assert "only their own" in said(seated, "undo")

    def test_a_repeated_key_is_answered_again_and_only_to_the_same_player(self, seated):
        said(seated, "note hello")
        first, second = (answer(seated.campaign, "undo", player="Sam", key="k") for _ in "12")
        assert (first, first.entry, answer(seated.campaign, "undo", player="Kim", key="k").refused) == (
            second,
            10,
            True,
        )

    def test_a_games_file_says_which_actions_are_a_characters_own(self, new_table):
        table = new_table(game="5e").given("add Ann --hp 9 --player Sam", "add Bob --hp 9", "hit party 9")
        assert "death save" in said(table, "death-save Ann")
        assert "Bob is not Sam's" in said(table, "death-save Bob")
        assert "is for the referee" in said(table, "temp-hp Ann 9")

    def test_their_status_has_their_own_first_and_only_what_they_may_do(self, seated):
        shown = projections.status(seated.given("hit Ann,Orc1 chest 9").campaign, player="Sam")
        assert (shown.order[0], shown.own, "activity" in shown.characters["Doc"].actions) == ("Doc", ["Doc"], True)
        for name in ("Ann", "Orc1"):
            offered = {*shown.characters[name].actions, *shown.characters[name].locations["chest"].actions}
            assert ("treat" in offered, offered & {"hit", "heal", "activity", "edit"}) == (True, set())

    @pytest.mark.parametrize("game", ["classic", *games.SHIPPED])
    def test_random_commands_write_nothing_else_and_leak_nothing(self, new_table, game):
        table, random = new_table(game=game), Random(game)
        sheet, campaign = ("--st 9" if game == "classic" else games.SHEETS[game][0]), table.campaign
        table.given(*(random_play.CAST if game == "classic" else games.cast(game)), f"add Zarquon {sheet} --hidden")
        table.given("edit Doc --player Sam", f"edit Orc {sheet.split()[0]} 7717", f"add Varis {sheet} --alias Hood")

        def line():
            typed = random_play.story_line(random) if game == "classic" else games.story_line(random, campaign.game)
            other = random.choice(["undo", "undo", "note hello", "note hello --secret", "note hello --about Za"])
            return random.choice([typed] * 4 + [typed.replace("Ann", "Hood"), typed.replace("Ann", "Za"), other])

        for _ in range(200):
            if (typed := line()).split()[0] in ("hit", "miracle") and random.random() < 0.4:
                random_play.attempt(table, typed.replace("Doc", "Bob"))
            told = " ".join(reply(campaign, typed := line(), player="Sam"))
            assert not re.search("Zarquon|Varis|7717|will die|chance of dying", told), typed
        written = [entry for entry in campaign.entries() if entry.author == "Sam"]
        for entry in written:
            command = as_played(campaign.game, entry.command)
            if command.by_players == "care":
                giver = getattr(command, "medic", getattr(command, "by", "Doc"))
                assert (giver, patient_of(command) != "Zarquon") == ("Doc", True)
            elif isinstance(command, ledger.corrections.Undo):
                assert set(entry.events[0].entries) <= {it.entry for it in written}
            else:
                assert isinstance(command, ledger.commands.Note) or (command.by_players, command.name) == ("own", "Doc")
        assert len(written) >= 3


class TestAuthors:
    def test_an_author_is_part_of_the_hash(self, seated):
        said(seated, "note hello")
        tamper(seated.campaign.path, "UPDATE entries SET author = 'Kim' WHERE author = 'Sam'")
        assert "does not match its hash" in ledger.verify(seated.campaign.path).faults[0]

    def test_an_amended_entry_is_the_amenders(self, seated):
        said(seated, "note hello")
        assert [it.author for it in projections.log(seated.given("amend 9 note bye").campaign)][-1] == "referee"
        assert [it.author for it in projections.log(seated.campaign, everything=True)][-2:] == ["Sam", "referee"]

    def test_the_autopsy_names_a_poisoner_and_who_entered_it(self, seated):
        seated.given("house-rules afflictions.bane.kills_after=1m", "afflict Ann bane --by Shaman", "wait 1h")
        report = projections.autopsy(seated.campaign, "Ann")
        assert (report.origin.by, ", by Shaman," in report.summary) == ("Shaman", True)
        assert report.entered_by == "Entered by the referee (#10, #11)."
        seated.given("hazard burn Doc chest 99 --by Lurker")
        assert projections.autopsy(seated.campaign, "Doc", for_players=True).origin.by == "someone"


class TestSecretsThatChange:
    def test_players_keep_what_they_saw_of_one_who_is_hidden_again_and_learn_no_more(self, seated):
        seated.given("hit Orc1 head 1 --by Ann", "hit Ann head 1 --by Orc1")
        before = projections.history(seated.campaign, "Orc1", for_players=True)
        seated.given("hide Orc1", "hit Orc1 left-leg 45", "hit Ann chest 2 --by Orc1", "rename Orc1 Grak", "kill Grak")
        assert projections.history(seated.campaign, "Orc1", for_players=True) == before
        told = everything_for_players(seated.campaign, ["Orc1", "Ann"])
        assert ("Orc1 hits Ann's head" in told, "Someone hits Ann's chest" in told) == (True, True)
        assert not re.search(r"Grak|left leg: (?!healthy)|Orc1's left leg|Orc1 (dies|died|fell)|hidden from", told)
        assert "Orc1" not in projections.status(seated.campaign, for_players=True).characters
        assert "Orc1" in projections.status(seated.campaign, at=10, for_players=True).characters
        assert "Grak dies" in everything_for_players(seated.given("reveal Grak").campaign)

    def test_only_a_visible_npc_can_be_hidden(self, seated):
        seated.refuses("hide Ann", "not an NPC").refuses("hide Lurker", "hidden already")

    def test_an_alias_is_the_only_name_that_players_know(self, seated):
        seated.given(
            "add 'Lord Varis' --hits 20 --alias 'the hooded man'", "hit Ann chest 2 --by Varis", "hit Varis head 3"
        )
        assert "the hooded man" in said(seated, "treat hooded")
        assert "the hooded man's chest" in said(seated, "pressure hooded chest")
        assert "is not a character" in said(seated, "history Varis")
        told = everything_for_players(seated.given("kill 'the hooded man'").campaign, ["the hooded man", "Ann"])
        assert ("The hooded man hits Ann" in told, "Varis" in told) == (True, False)
        seated.given("miracle Varis", "edit Varis --alias none")
        assert "Lord Varis hits Ann" in everything_for_players(seated.campaign)

    def test_a_band_has_numbered_aliases_and_none_is_anothers_name(self, seated):
        seated.given("add Cultist --st 9 --count 2 --alias monk").refuses(
            "edit Mule --alias Ann", "already a character"
        )
        assert projections.status(seated.campaign, for_players=True).joined[-2:] == ["monk 1", "monk 2"]
