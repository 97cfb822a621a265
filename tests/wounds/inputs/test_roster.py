from pathlib import Path

import pytest

CLEAN = "Name,ST,Hits,Left Arm,Medic skill\nZoë,12,10,8,\nMerv,14,,,80\n"
AS_SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "a BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "bare CR": CLEAN.replace("\n", "\r"),
    "headers in any case and order": "MEDIC_SKILL,left-arm,st,name,HITS\n,8,12,Zoë,10\n80,,14,Merv,\n",
    "a title": f"The party, as of spring,,,\n,,,,\n{CLEAN}",
    "empty rows and columns": ",Name,ST,Hits,Left Arm,Medic skill,\n,,,,,,\n,Zoë,12,10,8,,\n\n,Merv,14,-,,80\n",
    "decimals and percentages": "Name;ST;Hits;Left Arm;Medic skill\nZoë;12.0;10,00;8;0%\nMerv;14;;;80 %\n",
    "spaces and quotes": 'Name, ST, Hits, Medic skill\n"Zoë", 12, "10,left arm=8",\n Merv ,14, , 80',
    "a decomposed accent": CLEAN.replace("ë", "e\u0308"),
    "a count of one": "Name,ST,Hits,Left Arm,Medic skill,Count\nZoë,12,10,8,,1\nMerv,14,,,80,1\n",
}


@pytest.fixture
def read(wounds):
    wounds("init")

    def read_roster(text, encoding="utf-8"):
        Path("party.csv").write_bytes(text.encode(encoding))
        return wounds.attempt("add --from party.csv")

    return read_roster


def party(wounds):
    sheets = {name: each["sheet"] for name, each in wounds.json("status")["characters"].items()}
    return {
        name: (it["st"], it["hits"].get("head"), it["hits"].get("left-arm"), it["medic_skill"])
        for name, it in sheets.items()
    }


@pytest.mark.parametrize("text", [CLEAN, *AS_SAVED.values()], ids=["clean", *AS_SAVED])
def test_however_it_is_saved_it_gives_the_same_party_in_one_entry(read, wounds, text):
    assert read(text).out.startswith("Entry 2 ")
    assert party(wounds) == {"Zoë": (12, 10, 8, None), "Merv": (14, None, None, 80)}


def test_other_columns_are_named_and_ignored(read):
    result = read("Name,Class,ST,Gold\nIda,Monk,9,12\n")
    assert (result.code, result.err) == (0, "wounds: ignoring the columns Class and Gold\n")


@pytest.mark.parametrize(
    ("text", "because"),
    [
        ("Name,ST\nIda,9\nJon,twelve\n", "row 3, column ST: 'twelve' should be a whole number"),
        ("Name,ST\nIda,9\nJon,12.5\n", "row 3, column ST"),
        ("Name;ST\nIda;9\nJon;1.000\n", "row 3, column ST"),
        ("Name,ST,Medic skill\nIda,9,0.8\n", "row 2, column Medic skill"),
        ("Name,ST\nIda,9\n,12\n", "row 3, column Name: it is empty"),
        ("Name,ST\nIda,9\nIDA,12\n", "row 3, IDA is listed twice"),
        (
            "Name,ST,Hits\nIda,9,\nJon,9,30\n",
            "row 3, base hits of 30 are above ST 9, so a minor wound could kill: state the scale with Hits Per Point",
        ),
        ("Name,Hits\nIda,9,head=4\n", "row 2 has more cells than the header"),
        ("Name,ST,Strength\nIda,9,9\n", "'ST' and 'Strength' mean the same"),
        ("Name,ST\n\x1b[2J,9\n", "row 2, column Name: it holds the control character"),
        ("Name,ST\nIda,9\nJon,9\nTOTAL:,18\n", "row 4, 'TOTAL:', looks like a row of totals"),
        ("Name,ST,Hits\nIda,,\n", "give Hits, ST, or both"),
        ("Ida,9\n", "no row has a column headed Name"),
        ("Name,ST\n", "no character below the header"),
    ],
)
def test_a_fault_names_its_place_and_adds_nobody(read, wounds, text, because):
    result = read(text)
    assert (result.code, because in result.err, party(wounds)) == (1, True, {}), result.err


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_text_that_is_not_utf8_gets_a_message_that_says_how_to_save_it(read, encoding):
    assert "as 'CSV UTF-8'" in read(CLEAN, encoding).err


def test_reading_it_again_updates_the_sheets_keeps_the_wounds_and_makes_no_duplicates(read, wounds):
    read(CLEAN + "D'Arcy,9,,,\nGone,9,,,\n")
    wounds("hit Zoë chest 3", "retire Gone")
    assert "Gone is dead or retired" in read("Name,ST\nzoë,13\nD\u2019Arcy,10\nGone,9\nNew,8\n").out
    assert party(wounds) == {
        "Zoë": (13, 10, 8, None),
        "Merv": (14, None, None, 80),
        "D'Arcy": (10, None, None, None),
        "New": (8, None, None, None),
    }
    assert wounds.json("status Zoë")["characters"]["Zoë"]["st"] == 10
