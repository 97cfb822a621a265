import csv
import io
import json
import re
from html.parser import HTMLParser

import jsonschema
import msgspec
import pytest

import projections
from ledger import Refused, classic, commands
from ledger.commands import Note
from projections.schemas import line_schema
from tests.support import secrets

HOSTILE = ["<script>alert(1)</script>", "=SUM(A1)", "a|b*_[x](http://e.example)", '@"; +1', "Zoë", "龍之介", "ليلى"]


def exported(table, format, **options):
    return b"".join(projections.export(table.campaign, format, **options)).decode()


def rows(table, **options):
    return list(csv.DictReader(io.StringIO(exported(table, "csv", **options).removeprefix("\ufeff"))))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def played(table):
    table.given("add Ida --st 20", "add Doc --st 9 --medic-skill 50", "session start Ambush", "hit Doc head 2 --by Rat")
    return table.given("treat Doc --roll 1", "session start Ford", "hit Ida left-arm 8 --type cut --by Orc", "wait 1h")


@pytest.fixture
def hostile(table):
    for name in HOSTILE:
        table.given(commands.Add(name, st=9), commands.StartSession(name), commands.Hit(name, "head", 1, by=name))
        table.campaign.execute(commands.Note(f"{name}\n# {name}", about=name), note=name)
    return table.given(commands.Add("Blob", hits=1, body="<i>:head"), commands.Hit("Blob", "<i>", 9, by=HOSTILE[0]))


def test_csv_is_a_row_an_event_in_tidy_columns(played):
    assert exported(played, "csv").startswith('\ufeff"entry","session"')
    found = rows(played)
    assert len(found) == sum(len(passage.step.events) for passage in played.campaign.story())
    treated = next(row for row in found if row["event"] == "treated")
    wanted = {"character": "Doc", "damage_before": "2", "damage_after": "1", "dice": "1 to 3", "roll_source": "table"}
    assert treated | wanted == treated
    assert re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", treated["real_time_utc"])


def test_md_is_a_chronicle_by_session_with_both_times(played):
    text = exported(played, "md")
    assert re.findall("^## .*", text, re.M) == [
        "## Before the first session",
        "## Session 1: Ambush",
        "## Session 2: Ford",
    ]
    assert "- `00:07:09` **† Ida dies of blood loss.**" in text
    assert re.search(r"\*\(entry 9, \d{4}-\d\d-\d\d \d\d:\d\d UTC\)\*", text)


def test_html_stands_alone_with_a_body_a_chart_a_record_and_an_autopsy(played):
    page = Page(exported(played, "html"))
    assert not {"script", "link", "img"} & page.tags
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    assert [value for name, value in page.attributes if name == "aria-label"] == [
        "Body diagram",
        *(f"{plot} over time" for plot in ("damage", "ST", "blood")),
    ] * 2
    assert "Cautery of the left arm by Doc, any time up to Day 1 00:07:08" in page.text


@pytest.mark.parametrize("format", ["csv", "md", "html"])
def test_an_export_can_be_of_one_session_or_one_character(played, format):
    first, ida = exported(played, format, session=1), exported(played, format, character="ida")
    assert ("Rat" in first, "Orc" in first, "blood loss" in first) == (True, False, False)
    assert ("Rat " in ida, "Orc" in ida) == (False, True)


@pytest.mark.parametrize(
    ("format", "options", "because"),
    [("jsonl", {"session": 1}, "whole log"), ("jsonl", {"for_players": True}, "whole log"), ("pdf", {}, "not a format"),
     ("md", {"session": 3}, "from 1 to 2"), ("csv", {"character": "Ada"}, "Ida")],
)  # fmt: skip
def test_a_bad_request_is_refused_before_the_first_piece(played, format, options, because):
    with pytest.raises(Refused, match=because):
        projections.export(played.campaign, format, **options)


def test_each_line_of_jsonl_fits_its_schema(played):
    validator = jsonschema.Draft202012Validator(line_schema(classic))
    lines = list(map(json.loads, exported(played.given("amend 8 turn", "undo"), "jsonl").splitlines()))
    assert [line["entry"] for line in lines if validator.is_valid(line)] == list(range(1, 12))
    assert not validator.is_valid(lines[4] | {"events": [{"event": "hit"}]})


class TestTextStaysText:
    def test_in_html(self, hostile):
        page = Page(exported(hostile, "html"))
        assert not {"script", "i"} & page.tags
        assert [name for name in HOSTILE if f"{name}'s head for" not in page.text] == []

    def test_in_csv(self, hostile):
        cells = {cell for row in rows(hostile) for cell in row.values()}
        assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
        assert {"'=SUM(A1)", "Zoë", "龍之介", "ليلى"} < cells

    def test_in_md(self, hostile):
        text = exported(hostile, "md")
        assert "<" not in text
        assert r"\|b\*\_\[x\](http\://e.example)" in text
        assert len(re.findall("^# ", text, re.M)) == 1

    @pytest.mark.parametrize("text", ["\x1b[2J", "a\x07", "\x9b31m", "\u202eadI", "a\rb"])
    def test_a_control_character_is_refused_wherever_text_comes_in(self, table, text):
        table.given("add Ida --st 9")
        for command in (commands.Add(text, st=9), commands.Note(text), commands.Hit("Ida", "head", 1, by=text)):
            table.refuses(command, "control character")
        with pytest.raises(Refused, match="control character"):
            table.campaign.execute(commands.Turn(), note=text)


def test_nothing_for_players_holds_a_secret(new_table):
    secrets.plant((table := new_table(seed=secrets.SEED)).campaign)

    def everything(for_players):
        campaign, options = table.campaign, {"for_players": for_players}
        read = [
            projections.status(campaign, for_players=for_players),
            list(projections.replay(campaign, **options)),
            projections.autopsy(campaign, "Ida", **options),
            *(projections.history(campaign, name, **options) for name in ("Ida", "Orc", "Jon")),
        ]
        exports = (exported(table, format, **options) for format in ("csv", "md", "html"))
        return " ".join([msgspec.json.encode(read).decode(), *exports])

    assert secrets.leaks(everything(for_players=False)) == list(secrets.MARKS)
    assert secrets.leaks(everything(for_players=True)) == []
    assert "The orc limps" in everything(for_players=True)
    table.given("kill Orc")
    assert secrets.leaks(str(projections.autopsy(table.campaign, "Orc", for_players=True))) == []


@pytest.mark.parametrize("format", ["csv", "md", "html"])
def test_progress_runs_to_its_end_with_the_export_and_not_before(table, format, monkeypatch):
    monkeypatch.setattr("projections.exports.spreadsheet._ROWS_AT_ONCE", 1)
    table.given("add Orc --st 9 --count 20", *(f"hit Orc{n} chest 2" for n in range(1, 21)))
    done, pieces = [], []
    for piece in projections.export(table.campaign, format, progress=done.append):
        pieces.append((sum(done), piece))
    last_mention = max(so_far for so_far, piece in pieces if b"Orc18" in piece)
    assert last_mention < 21 <= sum(done) <= 22


def test_an_export_of_a_session_begins_and_ends_where_the_session_does_even_within_a_span(table):
    table.given("add Ann --st 20", "session start", "hit Ann chest 9 --type cut", "wait 10m")
    table.given("insert --time 'Day 1 00:03' session start")
    first, second = (Page(exported(table, "html", session=number)).text for number in (1, 2))
    assert ("Up to Day 1 00:03:00" in first, "died" in first, "dies" in first) == (True, False, False)
    assert ("† died of blood loss" in second, "Day 1 00:01:26" in second.split("Autopsy")[0]) == (True, False)
    times = re.findall(r'<span style="flex: [0-9.]+">([^<]*)', exported(table, "html", session=2))
    assert (times[0] >= "Day 1 00:03:00", times[-1]) == (True, "Day 1 00:07:09")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(table, separator):
    table.given(Note('x;=1+1;"=2;\t@SUM(A1); -3\n+4'))
    text = b"".join(projections.export(table.campaign, "csv")).decode()
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


def test_the_html_paints_a_lethal_wound_as_grave_and_a_corpse_has_no_countdown(table):
    table.given("add Una --st 10", "hit Una chest 30 --type cut --save-roll 18")
    page = b"".join(projections.export(table.campaign, "html")).decode()
    findings = page[page.index('class="findings"') : page.index('class="chart"')]
    assert ('class="swatch critical"' in findings, "reeling" in findings, "spurts" in findings) == (True, False, False)
