"""What a workbook's cells and rows hold, beyond plain values."""

import io
import zipfile

import openpyxl
import pytest

from tests.wounds.inputs.rosters import ods, party, sheets, xlsx

ROWS = [["Name", "ST", "Medic skill", "Gold"], ["Ida", 9, 80, 1], ["Jon", 12, None, 2]]


def changed_xlsx(change):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Party=ROWS)))
    change(book["Party"])
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_member(workbook, name, change):
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member).decode()) if member == name else old.read(member))
    return file.getvalue()


def xlsx_with_cell(place, xml):
    marked = changed_xlsx(lambda sheet: sheet.__setitem__(place, 777))
    old = f'<c r="{place}" t="n"><v>777</v></c>'
    return with_member(marked, "xl/worksheets/sheet1.xml", lambda text: text.replace(old, xml))


def text(words):
    return f'<table:table-cell office:value-type="string"><text:p>{words}</text:p></table:table-cell>'


def ods_with_row(*cells, attributes=""):
    row = f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"
    empty_rows = "<table:table-row table:number-rows-repeated"
    return with_member(ods(ROWS[:2]), "content.xml", lambda xml: xml.replace(empty_rows, row + empty_rows))


@pytest.mark.parametrize(
    ("content", "because"),
    [
        (xlsx_with_cell("C3", '<c r="C3"><f>40*2</f><v/></c>'), "row 3, column Medic skill: its formula has no saved"),
        (xlsx_with_cell("A3", '<c r="A3" t="e"><f>NA()</f><v>#N/A</v></c>'), "row 3, column Name: #N/A is a spread"),
        (ods_with_row(text("Jon"), '<table:table-cell table:formula="of:=6*2"/>'), "column ST: its formula has no"),
        (ods_with_row(text("Err:502"), text("9")), "Err:502 is a spreadsheet's error"),
        (
            ods_with_row(
                text("Jon"),
                text("9"),
                '<table:table-cell office:value-type="float" office:value="0"><text:p>#N/A</text:p></table:table-cell>',
            ),
            "column Medic skill: #N/A is",
        ),
        ("Name,ST\n#REF!,9", "#REF! is a spreadsheet's error"),
        ("Name;ST\n#NV;9", "#NV is a spreadsheet's error"),
        ("Name,ST,Hidden\nIda,9,#VALUE!", "column Hidden: #VALUE! is"),
        (changed_xlsx(lambda sheet: sheet.row_dimensions.group(2, 3, hidden=True)), "but for hidden rows"),
    ],
    ids=lambda it: "workbook" if isinstance(it, bytes) else it[:24],
)
def test_a_cell_without_a_value_is_refused(add, content, because):
    result = add(content)
    assert (result.code, because in result.err, party()) == (1, True, {}), result.err


@pytest.mark.parametrize(
    ("place", "xml", "skill"),
    [
        ("C3", '<c r="C3"><f>35*2</f><v>70</v></c>', 70),
        ("C3", '<c r="C3" t="str"><f>""</f><v></v></c>', None),
        ("D3", '<c r="D3"><f>1+1</f><v/></c>', None),
    ],
    ids=["saved", "saved as empty text", "in a column that is ignored"],
)
def test_other_formulas_load(add, place, xml, skill):
    add(xlsx_with_cell(place, xml))
    assert sheets()["Jon"].medic_skill == skill


@pytest.mark.parametrize(("value", "shown"), [(80, '0"%"'), (80, r"0\%"), (80, "0_%"), (0.8, '0.0%" skill"')])
def test_a_percent_sign_multiplies_only_where_the_spreadsheet_does(add, value, shown):
    def change(sheet):
        sheet["C2"].value, sheet["C2"].number_format = value, shown

    add(changed_xlsx(change))
    assert sheets()["Ida"].medic_skill == 80


@pytest.mark.parametrize(
    "content",
    [
        changed_xlsx(lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True)),
        ods_with_row(text("Jon"), text("9"), attributes='table:visibility="collapse"'),
        ods_with_row(text("Jon"), text("9"), attributes='table:visibility="filter"'),
    ],
    ids=["xlsx", "ods", "ods, filtered"],
)
def test_hidden_rows_are_left_out_and_named(add, content):
    assert ("ignoring the hidden row 3" in add(content).err, list(party())) == (True, ["Ida"])


@pytest.mark.parametrize("gap", ["<text:s/>", '<text:s text:c="3"/>', "<text:tab/>", "<text:line-break/>"])
def test_a_space_that_ods_writes_as_an_element_is_kept(add, gap):
    add(ods_with_row(text(f"Old{gap}<text:span>Jon</text:span>"), text("9")))
    assert list(party()) == ["Ida", "Old Jon"]


@pytest.mark.parametrize("saved", [lambda rows: xlsx(Party=rows), ods], ids=["xlsx", "ods"])
def test_a_cell_past_the_last_column_names_the_limit(add, saved):
    result = add(saved([["Name", *[None] * 255, "ST"], ["Ida", *[None] * 255, 9]]))
    assert (result.code, "256 columns at the most" in result.err) == (1, True)
