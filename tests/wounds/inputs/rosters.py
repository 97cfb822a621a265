"""Making rosters' files, and reading back the sheets that they gave."""

import io

import odfdo
import openpyxl

from ledger import Campaign


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.value == 0.6):
            cell.number_format = "0%"
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    document, table = odfdo.Document("spreadsheet"), odfdo.Table("Party")
    for values in rows:
        row = odfdo.Row()
        for value in values:
            row.append_cell(odfdo.Cell(value, cell_type="percentage" if value == 0.6 else None))
        row.append_cell(odfdo.Cell(repeated=16_000))
        table.append_row(row)
    table.append_row(odfdo.Row(width=1, repeated=1_000_000))
    document.body.clear()
    document.body.append(table)
    document.save(file := io.BytesIO())
    return file.getvalue()


def actor(name, st, dx, ma, *items, type="character"):
    system = {"st": {"max": st}, "dx": {"max": dx}, "ma": {"walk": {"max": ma}}, "damage": 0}
    return {"_stats": {"systemId": "fantasy-trip"}, "name": name, "type": type, "system": system, "items": items}


def gear(name, stops, location="readied", *alternatives):
    defenses = [{"action": "Worn", "hitsStopped": each} for each in (stops, *alternatives)]
    return {"name": name, "type": "equipment", "system": {"location": location, "defenses": defenses}}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def sheets():
    with Campaign.open("campaign.db") as campaign:
        return {name: each.sheet for name, each in campaign.state().playing.items()}


def party():
    return {name: (it.st, it.dx, it.ma, it.armor.get("head"), it.medic_skill, it.npc) for name, it in sheets().items()}
