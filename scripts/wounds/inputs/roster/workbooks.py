"""A spreadsheet as it is saved, in xlsx or ods, as rows of text. Each library is imported only for its own files."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any
from zipfile import ZipFile

from ledger import BadFile
from ledger.model import limits
from wounds.inputs.roster.tables import ERROR_VALUE, SheetRow

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# In a number format, these parts are only shown: a % among them multiplies nothing.
_LITERAL = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')
_UNSAVED_FORMULA = "=..."  # as a CSV would hold one
_ODS_TEXT = "descendant::text()|descendant::text:s|descendant::text:tab|descendant::text:line-break"

# It warns of every feature that it would lose in saving, and we save nothing.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def sheets(data: bytes) -> dict[str, Iterator[SheetRow]]:
    """By title. A sheet is read only when its rows are asked for."""
    if data.startswith(_OLD_OFFICE):
        raise BadFile("this is an old .xls file, or one with a password: save it as xlsx, ods or CSV, without one")
    with _as_bad_file():
        archive = ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
            most = limits.UNPACKED_WORKBOOK_BYTES // 2**20
            raise BadFile(f"a workbook can have {most} MB at the most, unpacked: save the one sheet as CSV")
        read = _ods if "content.xml" in archive.namelist() else _xlsx
        return {title: _records(rows) for title, rows in read(io.BytesIO(data))}


@contextmanager
def _as_bad_file() -> Iterator[None]:
    try:
        yield
    except BadFile:
        raise
    except Exception as error:  # the libraries raise whatever their zip and XML readers do
        raise BadFile(f"this cannot be read as a workbook, in xlsx or ods ({str(error)[:100]})") from None


def _records(rows: Iterable[SheetRow]) -> Iterator[SheetRow]:
    with _as_bad_file():
        for row in rows:
            if any(row.cells):
                if row.number > limits.SHEET_ROWS:
                    raise BadFile(f"a sheet can have {limits.SHEET_ROWS:,} rows at the most")
                yield row


def _require_narrow(has_more: bool) -> None:
    if has_more:
        raise BadFile(f"a sheet can have {limits.SHEET_COLUMNS} columns at the most: delete those that are not needed")


def _xlsx(file: io.BytesIO) -> Iterator[tuple[str, Iterator[SheetRow]]]:
    from openpyxl import load_workbook

    for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _xlsx_rows(sheet)


def _xlsx_rows(sheet: Any) -> Iterator[SheetRow]:
    hidden, formulas = _hidden_rows_and_formulas(sheet)
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, row in enumerate(sheet.iter_rows(), 1):
        _require_narrow(any(cell.value is not None for cell in row[limits.SHEET_COLUMNS :]))
        cells = enumerate(row[: limits.SHEET_COLUMNS], 1)
        yield SheetRow(number, [_xlsx_text(cell, (number, at) in formulas) for at, cell in cells], number in hidden)


def _hidden_rows_and_formulas(sheet: Any) -> tuple[set[int], set[tuple[int, int]]]:
    """Ask openpyxl's parser for what a read-only sheet omits. A full load would fill every cell of a merged range."""
    from openpyxl.worksheet._reader import WorkSheetParser

    with sheet._get_source() as source:
        parser = WorkSheetParser(source, sheet._shared_strings)
        cells = (cell for _, row in parser.parse() for cell in row)
        formulas = {(cell["row"], cell["column"]) for cell in cells if cell["data_type"] == "f"}
    rows = parser.row_dimensions.items()
    return {int(number) for number, row in rows if row.get("hidden") in ("1", "true") or row.get("ht") == "0"}, formulas


def _xlsx_text(cell: Any, is_formula: bool) -> str:
    if cell.value is None:
        # A formula that came out as empty text is saved with the type "str".
        return _UNSAVED_FORMULA if is_formula and cell.data_type != "str" else ""
    return _text(cell.value, "%" in _LITERAL.sub("", cell.number_format))


def _ods(file: io.BytesIO) -> Iterator[tuple[str, Iterator[SheetRow]]]:
    from odfdo import Document

    document = Document(file)
    for number, table in enumerate(document.body.tables):
        if document.get_table_displayed(number):
            yield table.name or "", _ods_rows(table)


def _ods_rows(table: Any) -> Iterator[SheetRow]:
    """A run of like rows or cells is stored once, and an empty one may reach to the sheet's millionth row."""
    first = 1
    for row in table.get_elements("descendant::table:table-row"):
        cells: list[str] = []
        for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
            room = limits.SHEET_COLUMNS - len(cells)
            _require_narrow(bool(text := _ods_text(cell)) and not room)
            cells += [text] * min(cell.repeated or 1, room)
        run = range(first, first := first + (row.repeated or 1))
        hidden = row.get_attribute("table:visibility") in ("collapse", "filter")
        yield from (SheetRow(number, cells, hidden) for number in (run if any(cells) else ()))


def _ods_text(cell: Any) -> str:
    """Text is taken as it is shown, which for a link is its words, and for an error its name."""
    paragraphs = cell.get_elements("text:p")
    if cell.formula and cell.type is None and not paragraphs:
        return _UNSAVED_FORMULA
    shown = " ".join("".join(it if isinstance(it, str) else " " for it in line.xpath(_ODS_TEXT)) for line in paragraphs)
    if shown and (cell.type in ("string", None) or ERROR_VALUE.fullmatch(shown)):
        return shown
    return _text(cell.value, cell.type == "percentage")


def _text(value: object, percent: bool) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return "" if value is None else str(value)
    return f"{float(value) * 100:.10g}%" if percent else f"{float(value):.10g}"
