"""Whatever is typed, and wherever, the players read no secret name and no affliction's definition."""

import pytest
from msgspec import structs

from ledger import Campaign, classic, commands
from ledger.model.commands.fields import fields_of
from tests.support import twins
from tests.support.random_play import attempt
from tests.support.table import Table, command
from wounds.chat import reply
from wounds.server.reads import READS

NAME = "Zargoth"
CAST = (
    "add Feldman --st 30 --dx 12", "add Peter --hits 23", "add Merv --hits 20 --medic-skill 80",
    f"add {NAME} --st 9 --medic-skill 50 --hidden",
)  # fmt: skip
# A visible character's own name, the names of its parts and its place at the table,
# and a public note are the referee's word to the players.
PUBLIC = {("add", "name"), ("add", "body"), ("rename", "new_name"), ("note", "text")}
PUBLIC |= {("cure", "given_by")}  # it only picks an effect, and is told to nobody
PUBLIC |= {(command, field) for command in ("add", "edit") for field in ("side", "player", "alias")}
EXAMPLES = {commands.SetOrder: "fight Feldman=3", commands.GiveEffect: "effect Peter Hex"}


@pytest.fixture
def game(folder, request):
    with Campaign.create(
        folder / f"mask{abs(hash(request.node.name))}.db", name=f"Curse of {NAME}", seed=1
    ) as campaign:
        yield Table(campaign).given(*CAST, "house-rules dice=high")


def shown_to_players(server, campaign, *more):
    api, names = server.client(campaign.path.stem), ("Feldman", "Peter", *more)
    routes = {read.path.format(name=name) + "?" for read in READS for name in names}
    routes |= {f"status?at={entry}&" for entry in range(1, campaign.newest() + 1)}
    routes |= {f"export?format={format}&" for format in ("md", "csv", "html", "digest")}
    routes |= {f"completions?line={line}&" for line in ("afflict Peter ", "cure Peter ", "hit Peter 1 --weapon z")}
    lines = ("rules", "rules G10", "rules T1", "house-rules", "house-rules --toml", "session list", "cure Peter n")
    answers = (api.get(f"{route}for_players=true").text for route in routes)
    return "\n".join([*answers, *(text for line in lines for text in reply(campaign, line, for_players=True))])


def free_text():
    for name, kind in classic.story_commands.items():
        for field in fields_of(kind):
            is_text = field.kinds == {str} and field.role in (None, "line", "weapon")
            if is_text and (name, field.name) not in PUBLIC and "--from" not in kind.example:
                yield kind, field.name


@pytest.mark.parametrize("text", [f"{NAME}'s venom", NAME.upper(), f"{NAME.lower()}s"])
def test_every_free_text_is_masked(game, server, text):
    tried = list(free_text())
    game.given("house-rules afflictions.venom.dx=-1")
    for kind, field in tried:
        given = structs.replace(command(EXAMPLES.get(kind, kind.example)), **{field: text})
        game.given(structs.replace(given, type="jab") if field == "weapon" else given)
        attempt(game, "miracle Feldman"), attempt(game, "heal Feldman all")
    slug = text.lower().replace(" ", "-").replace("'", "")
    defined = {"signs": text, "save": 6, "kills_after": "1m"}
    game.given(
        "house-rules " + " ".join(f'"afflictions.{slug}.{key}={value}"' for key, value in defined.items()),
        f"house-rules weapons.{slug}=cut",
        f"afflict Feldman {slug}",
        "next",
        "turn",
        "wait 1h",
    )
    assert (len(tried) >= 5, game.campaign.character("Feldman").death.cause) == (True, slug)
    assert NAME.lower() not in shown_to_players(server, game.campaign).lower()
    assert text in shown_to_players(server, game.given(f"reveal {NAME}").campaign)


def test_a_name_that_was_used_only_while_hidden_stays_secret(game, server):
    twins.give(
        game.campaign,
        [
            f"hit Peter la 2 --by {NAME}", f"treat Peter --medic {NAME}", f"note watching --about {NAME}",
            f"session start '{NAME} comes'", f"hit {NAME} chest 30 --save-roll 24", f"rename {NAME} Stranger",
            "reveal Stranger",
        ],
    )  # fmt: skip
    shown = shown_to_players(server, game.campaign, "Stranger")
    assert (NAME in shown, "Stranger dresses Peter's left arm" in shown) == (False, True)
    assert "is not a character" in reply(game.campaign, f"history {NAME}", for_players=True)[0]


def test_an_affliction_is_known_only_by_its_signs_once_someone_in_sight_has_it(game, server):
    defined = "signs=sweats save=7 damage=1d17 every=41m lasts=43h kills_after=47h"
    game.given("house-rules " + " ".join(f"afflictions.nightshade.{each}" for each in defined.split()))
    game.given(f"afflict {NAME} nightshade", "afflict Peter nightshade --save-under 99")
    shown = shown_to_players(server, game.campaign)
    assert [word for word in ("nightshade", "sweats", "7d6") if word in shown] == []
    shown = shown_to_players(server, game.given("afflict Feldman nightshade", "wait 4h").campaign)
    assert [word for word in ("sweats", "7d6", "1d17", "every 41m", "1d 19h", "47h") if word in shown] == ["sweats"]


def test_the_players_autopsy_says_that_a_correction_brought_the_death_and_no_more(game):
    entry = game.entry("hit Peter head 1")
    game.given("hit Merv head 99", f"amend {entry} hit Peter head 99 --note SECRET")
    corrected, plain = (reply(game.campaign, f"autopsy {name}", for_players=True)[0] for name in ("Peter", "Merv"))
    assert ("corrected the past" in corrected, "SECRET" in corrected, "corrected" in plain) == (True, False, False)
