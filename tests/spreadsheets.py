"""Dose tables for tests, and workbooks made from them."""

import io

import openpyxl

from mcmc_lab.tools.dose_response.examples import EXAMPLES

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
# Christensen et al. (2003), as drcData's S.alba: dry matter of white mustard at each dose of a herbicide.
MUSTARD = {
    "Glyphosate": {
        0: [4.7, 4.6, 4.1, 4.4, 3.2, 3.0, 3.8, 3.9],
        10: [3.8, 3.8, 3.8, 3.3],
        20: [4.1, 3.5, 4.1, 3.2],
        40: [2.8, 3.0, 3.7, 3.4],
        80: [1.8, 1.6, 2.3, 1.7],
        160: [1.1, 1.3, 1.0, 1.2],
        320: [0.9, 0.9, 0.9, 0.9],
    },
    "Bentazone": {
        0: [4.1, 3.4, 2.6, 3.5, 4.3, 4.2, 4.1, 4.5],
        10: [3.5, 3.8, 3.9, 3.7],
        20: [3.2, 3.5, 3.0, 4.0],
        40: [1.1, 1.4, 1.4, 0.9],
        80: [0.9, 0.6, 0.7, 0.8],
        160: [0.7, 0.7, 0.5, 0.6],
        320: [0.8, 0.5, 0.7, 0.8],
        640: [0.6, 0.7, 0.6, 0.8],
    },
}
MUSTARD_CSV = "Dose,Herbicide,DryMatter\n" + "".join(
    f"{dose},{name},{value}\n" for name, doses in MUSTARD.items() for dose in doses for value in doses[dose]
)
# Jeske et al. (2009), as drcData's selenium, type 1 without its control.
SELENATE_CSV = "dose,n,responses\n100,146,40\n200,116,31\n300,159,85\n400,150,102\n500,140,112\n"
# Finney (1971), as in drcData.
ROTENONE_CSV = "dose,n,responses\n10.2,50,44\n7.7,49,42\n5.1,46,24\n3.8,48,16\n2.6,50,6\n"
RYEGRASS_CSV = EXAMPLES["measurements"].text
SURVIVAL_CSV = "conc,n,alive\n0,40,38\n1,40,36\n2,40,31\n4,40,20\n8,40,8\n16,40,2\n"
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
