"""The rows of one sheet of an XLSX file, with its size checked before it is unpacked."""

import io
import re
import zipfile
from datetime import datetime

from core.data.observations import MAX_BYTES, MAX_CELLS, MAX_ROWS, check_bytes, check_size
from core.data.reading import Grid, Reading, quoted
from core.data.text import tidy
from core.errors import InputError

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d+)""")


def _checked_area(xml: bytes, text_sizes: list[int]) -> int:
    """The library builds the whole rectangle of a sheet, with a copy of a shared text in each cell."""
    cells = _FILLED_CELL.findall(xml)
    if not cells:
        return 0
    letters = max({column.upper() for column, _ in cells}, key=lambda name: (len(name), name))[:4]
    width = sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))
    height = max(int(row) for _, row in cells)
    if height > MAX_ROWS or width * height > MAX_CELLS:
        raise InputError(
            f"A sheet reaches column {letters.decode()} and row {height:,}, past the limit of "
            f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Delete the stray cells far from the data."
        )
    used = map(int, _SHARED_TEXT.findall(xml))
    check_size(sum(text_sizes[i] for i in used), 5 * MAX_BYTES, "characters in a sheet")
    return width * height


def _unpacked(data: bytes) -> io.BytesIO:
    """An uncompressed copy, so that the library sees only the bytes that were measured."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        check_bytes(sum(part.file_size for part in packed.infolist()), "Unpacked, the workbook")
        if "xl/workbook.xml" not in packed.namelist():
            raise InputError("This is a ZIP archive but not an Excel workbook. Save the data as XLSX or CSV.")
        parts = {part.filename: packed.open(part).read(part.file_size) for part in packed.infolist()}
        texts = re.split(rb"<(?:\w+:)?si\b", parts.get("xl/sharedStrings.xml", b""))[1:]
        text_sizes = [len(text) for text in texts]
        check_size(sum(_checked_area(xml, text_sizes) for xml in parts.values()), MAX_CELLS, "cells")
        for name, content in parts.items():
            plain.writestr(name, content)
    copy.seek(0)
    return copy


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime):
        return cell.isoformat(" ")
    return tidy(str(getattr(cell, "value", cell)))  # an error cell keeps its text in .value


def workbook_grid(data: bytes, reading: Reading) -> Grid:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    try:
        book = load_workbook(_unpacked(data))
        heights = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).height
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
        names = [name for name in heights if heights[name]]
        if not names:
            raise InputError("The workbook is empty.")
        name = max(names, key=heights.__getitem__)
        if len(names) > 1:
            name = reading.choose("sheet", "Which sheet holds the observations?", names, name)
            reading.notes.append(f"Of {len(names)} sheets, only {quoted(name)} was read.")
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True)]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # zipfile, zlib and a panic in Rust share no narrower base
        raise InputError("The workbook is damaged and cannot be opened. Save it again, or as CSV.") from error
    first = (sheet.start or (0, 0))[0] + 1
    return Grid(rows, range(first, first + len(rows)))
