"""Dose tables for tests, and workbooks made from them."""

import io

import openpyxl

MIGRAINE = list(
    zip(
        [0, 2.5, 5, 10, 20, 50, 100, 200],
        [133, 32, 44, 63, 63, 65, 59, 58],
        [13, 4, 5, 16, 12, 14, 14, 21],
        strict=True,
    )
)
MIGRAINE_CSV = "dose,n,responses\n" + "".join(f"{dose},{n},{k}\n" for dose, n, k in MIGRAINE)
EUROPEAN_MIGRAINE = (
    "\ufeffMigräne-Studie, Phase II;;;\r\n;;;\r\nDosis (mg);Patienten;schmerzfrei;Notes\r\n"
    + "".join(f"{dose:.1f};{n};{k};\r\n".replace(".", ",") for dose, n, k in MIGRAINE)
).encode()
BUDWORMS = {"male": [1, 4, 9, 13, 18, 20], "female": [0, 2, 6, 10, 12, 16]}
HOSTILE = ["<img src=x onerror=alert(1)>", "[a](b)", "=1+1", '"); print(1)', "</script><b>{0}'''\\"]


def grouped_csv(groups, dose_label="dose"):
    """`groups` maps a name to the deaths among 20 at the doses 1, 2, 4..."""

    def cell(text):
        return '"' + text.replace('"', '""') + '"'

    rows = [f"{cell(name)},{2**i},20,{k}" for name, dead in groups.items() for i, k in enumerate(dead)]
    return "\n".join([f"group,{cell(dose_label)},total,dead", *rows])


def workbook(sheets, formats=None):
    """`sheets` maps a name to rows, and `formats` a column's letter to its number format."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for letter, style in (formats or {}).items():
            for cell in sheet[letter]:
                cell.number_format = style
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
