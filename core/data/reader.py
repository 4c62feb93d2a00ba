"""From bytes or pasted text to Observations: decode, cut into cells, find the layout, read the values."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np

from core.data.body import read_body
from core.data.header import split_header
from core.data.observations import MAX_COLUMNS, Kind, NeedsChoice, Observations, check_bytes
from core.data.reading import Grid, Reading, quoted
from core.data.table import without_totals
from core.data.tallies import bare_totals, turned_upright, typed_tally
from core.data.text import decode, text_grid
from core.data.workbook import workbook_grid
from core.errors import InputError


def read_observations(
    data: bytes,
    filename: str,
    kind: Kind,
    column: str | None = None,
    *,
    sequence_column: str | None = None,
    time_column: str | None = None,
    state_column: str | None = None,
    answers: Mapping[str, str] | None = None,
) -> Observations:
    """Read a CSV, TSV, TXT or XLSX file. Its content decides the format; `filename` is for messages.

    Columns are given by name, in any case. None looks for the usual header, and "" means no such
    column. Raises InputError, or its subclass NeedsChoice where `answers` can settle the matter.
    """
    reading = _start(kind, answers, column, sequence_column, time_column, state_column)
    check_bytes(len(data), quoted(str(filename)))
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, reading)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This workbook is in the old XLS format or has a password. Save it as XLSX or CSV.")
    return _read_text(decode(data, reading), reading)


def read_text(
    text: str,
    kind: Kind,
    column: str | None = None,
    *,
    sequence_column: str | None = None,
    time_column: str | None = None,
    state_column: str | None = None,
    answers: Mapping[str, str] | None = None,
) -> Observations:
    """Read pasted text, as `read_observations` reads a text file."""
    check_bytes(len(text), "The text")
    return _read_text(text, _start(kind, answers, column, sequence_column, time_column, state_column))


def _start(kind: Kind, answers: Mapping[str, str] | None, *columns: str | None) -> Reading:
    if kind not in get_args(Kind):
        raise InputError(f"The kind of data must be one of {', '.join(get_args(Kind))}, not {kind!r}.")
    return Reading(
        kind, answers or {}, dict(zip(("value", "sequence", "time", "state"), columns, strict=True))
    )


def _read_workbook(data: bytes, reading: Reading) -> Observations:
    grid = workbook_grid(data, reading)
    try:
        return _read_grid(grid, reading)
    except InputError as error:
        sheet = next((choice for choice in reading.choices if choice.key == "sheet"), None)
        if sheet is None or isinstance(error, NeedsChoice):
            raise
        # Without a result there is no preview, and so no other way to reach the right sheet.
        question = f"In sheet {quoted(str(sheet.chosen))}: {error} {sheet.question}"
        raise NeedsChoice(replace(sheet, question=question, chosen=None), reading.columns) from error


def _read_text(text: str, reading: Reading) -> Observations:
    tally = (typed_tally(text) or bare_totals(text, reading)) if reading.kind in ("coin", "die") else None
    return _read_grid(tally or text_grid(text, reading), reading)


def _read_grid(grid: Grid, reading: Reading) -> Observations:
    first = next((i for i, row in enumerate(grid.rows) if any(row)), None)
    if first is None:
        raise InputError("There are no observations: the input is empty.")
    # A lone "" is how pandas writes a gap, so it counts even in the last row.
    end = next(i for i in range(len(grid.rows), 0, -1) if any(grid.rows[i - 1]) or grid.rows[i - 1] == [""])
    grid = grid[first:end]
    if reading.kind in ("coin", "die"):
        grid = turned_upright(grid, reading)
    wide = max(map(len, grid.rows[:2])) > MAX_COLUMNS and not any(reading.wanted.values())
    header, body = ([], grid) if wide else split_header(grid, reading)
    body = without_totals(body, reading)
    if not any(map(any, body.rows)):
        raise InputError(f"There are no observations below the header ({quoted(', '.join(header))}).")
    result = read_body(header, body, reading)
    if result.totals is None and np.isnan(result.values).all():
        raise InputError("There are no observations, only gaps.")
    notes = tuple(dict.fromkeys(reading.notes))
    return replace(result, columns=reading.columns, notes=notes, choices=tuple(reading.choices))
