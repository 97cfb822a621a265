from io import BytesIO

import pytest

from ledger import BadFile, Campaign, Invalid
from ledger.commands import Add
from ledger.model import limits
from tests.support.damage import resealed


@pytest.fixture
def lines(table):
    table.given("add Zoë --st 20", "hit Zoë chest 3", "hit Zoë head 2", "undo")
    return list(table.campaign.jsonl())


@pytest.fixture
def load(tmp_path):
    folder = tmp_path / "imported"
    folder.mkdir()

    def load(lines):
        before = list(folder.iterdir())
        try:
            with Campaign.from_jsonl(BytesIO(b"".join(lines)), folder / f"{len(before)}.db") as campaign:
                return list(campaign.jsonl())
        except BadFile:
            assert list(folder.iterdir()) == before
            raise

    return load


@pytest.mark.parametrize(
    "saved",
    [
        lambda lines: [b"\xef\xbb\xbf", *lines],
        lambda lines: [line.replace(b"\n", b"\r\n") for line in lines],
        lambda lines: [*lines[:2], b"\n", *lines[2:], b"  \n"],
        lambda lines: [*lines[:-1], lines[-1].rstrip()],
    ],
    ids=["bom", "crlf", "empty lines", "no last newline"],
)
def test_an_export_that_an_editor_has_saved_is_the_same_campaign(lines, load, saved):
    assert load(saved(lines)) == lines


@pytest.mark.parametrize(
    ("spoil", "because"),
    [
        (lambda lines: [], "line 1: entry 1 is missing"),
        (lambda lines: lines[1:], "line 1: entry 1 is missing"),
        (lambda lines: [*lines[:2], *lines[3:]], "line 3: entry 3 is missing or out of order"),
        (lambda lines: lines * 2, "line 6: entry 6 is missing or out of order"),
        (lambda lines: [*lines[:2], lines[2].replace(b"chest", b"head")], "line 3: entry 3 does not match its hash"),
        (lambda lines: [*lines[:3], lines[3][:50]], "line 4 is not an entry"),
        (lambda lines: [line.decode().encode("cp1252") for line in lines], "line 2 .* in UTF-8"),
        (lambda lines: [b"".join(lines).decode().encode("utf-16")], "line 1 .* in UTF-8"),
        (lambda lines: [lines[0], b'{"events":' + b"[" * 100_000], "line 2 is not an entry"),
        (lambda lines: [lines[0].replace(b'"format":3', b'"format":9,"new":0')], "line 1 has format 9.*upgrade"),
    ],
)
def test_a_fault_names_its_line_and_leaves_no_file(lines, load, spoil, because):
    with pytest.raises(BadFile, match=because):
        load(spoil(lines))


@pytest.mark.parametrize(
    ("number", "old", "new"),
    [
        (3, "Zoë", "Eve"),
        (3, "chest", "tail"),
        (3, '"recorded":"2', '"recorded":"x'),
        (5, "[4]", "[9]"),
    ],
)
def test_a_right_hash_does_not_excuse_an_entry_that_makes_no_sense(lines, load, number, old, new):
    lines[number - 1] = lines[number - 1].replace(old.encode(), new.encode())
    with pytest.raises(BadFile, match=f"line {number}: entry {number} makes no sense"):
        load(resealed(lines))


def test_the_longest_row_that_can_be_written_can_be_imported(table, load, monkeypatch):
    monkeypatch.setattr(limits, "ROW_BYTES", 2**20 + 20_000)  # the real one takes too long to reach
    for count in range(200, 0, -1):
        try:
            table.campaign.execute(Add("Orc", st=9, count=count), note="🩸" * limits.TEXT_LENGTH, key="🩸" * 255)
            break
        except Invalid as refusal:
            assert "an entry can hold" in str(refusal)
    lines = list(table.campaign.jsonl())
    assert (count < 200, len(lines), load(lines)) == (True, 2, lines)
    with pytest.raises(BadFile, match="line 1 is longer than"):
        load([b" " * (limits.ROW_BYTES + 1)])
