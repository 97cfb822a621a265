"""A spreadsheet as it is saved, in xlsx or ods, as rows of text. Each library is imported only for its own files."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any
from zipfile import ZipFile

from ledger import BadFile
from ledger.values import limits
from wounds.inputs.roster.tables import Record

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# It warns of every feature that it would lose in saving, and we save nothing.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def sheets(data: bytes) -> dict[str, Iterator[Record]]:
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


def _records(rows: Iterable[Record]) -> Iterator[Record]:
    with _as_bad_file():
        for number, cells in rows:
            if any(cells):
                if number > limits.SHEET_ROWS:
                    raise BadFile(f"a sheet can have {limits.SHEET_ROWS:,} rows at the most")
                yield number, cells


def _xlsx(file: io.BytesIO) -> Iterator[tuple[str, Iterator[Record]]]:
    from openpyxl import load_workbook

    for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _xlsx_rows(sheet)


def _xlsx_rows(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = row[: limits.SHEET_COLUMNS]
        yield number, [_text(cell.value, cell.value is not None and "%" in cell.number_format) for cell in cells]


def _ods(file: io.BytesIO) -> Iterator[tuple[str, Iterator[Record]]]:
    from odfdo import Document

    document = Document(file)
    for number, table in enumerate(document.body.tables):
        if document.get_table_displayed(number):
            yield table.name or "", _ods_rows(table)


def _ods_rows(table: Any) -> Iterator[Record]:
    """A run of like rows or cells is stored once, and an empty one may reach to the sheet's millionth row."""
    first = 1
    for row in table.get_elements("descendant::table:table-row"):
        cells: list[str] = []
        for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
            room = limits.SHEET_COLUMNS - len(cells)
            cells += [_ods_text(cell)] * min(cell.repeated or 1, room)
        run = range(first, first := first + (row.repeated or 1))
        yield from ((number, cells) for number in (run if any(cells) else ()))


def _ods_text(cell: Any) -> str:
    """Text is taken as it is shown, which for a link is its words, and for an error its name."""
    if cell.type != "string":
        return _text(cell.value, cell.type == "percentage")
    return " ".join("".join(it.xpath("descendant::text()")) for it in cell.get_elements("text:p"))


def _text(value: object, percent: bool) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return "" if value is None else str(value)
    return f"{float(value) * 100:.10g}%" if percent else f"{float(value):.10g}"
