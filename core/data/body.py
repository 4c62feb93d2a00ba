"""Reading the rows below the header: as a list, a table of counts, or a table of observations."""

from dataclasses import replace

import numpy as np

from core.checks import Floats
from core.data.header import span
from core.data.labels import code_labels, code_states
from core.data.lists import COLUMNS, choose_layout, read_list
from core.data.numerals import parse_numbers
from core.data.observations import MAX_COLUMNS, Observations, check_size
from core.data.reading import Cells, Grid, Reading, quoted
from core.data.table import Table, assign_roles, name_columns
from core.data.tallies import read_tally, tally_columns
from core.data.timeline import arrange, sequence_codes


def read_body(header: list[str], body: Grid, reading: Reading) -> Observations:
    width = max(map(len, body.rows))
    several = width > 1 and sum(map(any, body.rows)) > 1 and any(span(row) > 1 for row in body.rows)
    if not header and not several and not any(reading.wanted.values()):
        return _read_plain(body, None, reading)
    if header or width <= MAX_COLUMNS:
        table = name_columns(header, body)
        reading.columns = tuple(table.positions)
        if len(table.positions) == 1:
            name = assign_roles(table, reading)["value"]
            column = Grid([[text] for text in table.cells(name).texts], body.numbers) if width > 1 else body
            return replace(_read_plain(column, None, reading), column=name)
        if not all(map(any, body.rows)):
            table = Table(body.take([i for i, row in enumerate(body.rows) if any(row)]), table.positions)
        if reading.kind in ("coin", "die") and (tally := tally_columns(table, reading)):
            return read_tally(table, *tally, reading)
        if header or (layout := choose_layout(body, reading)) == COLUMNS:
            if blank := len(body.rows) - len(table.body.rows):
                reading.notes.append(f"Blank rows ({blank:,}) were left out.")
            return _read_table(table, reading)
    elif (layout := choose_layout(body, reading)) == COLUMNS:
        check_size(width, MAX_COLUMNS, "columns")
    reading.columns = ()
    return _read_plain(body, layout, reading)


def _values(cells: Cells, reading: Reading) -> tuple[Floats, tuple[str, ...]]:
    if not reading.numeric:
        return code_labels(cells, reading)
    return parse_numbers(cells, reading, whole_up_to=10**15 if reading.kind == "counts" else None), ()


def _ends_with_total(values: Floats, cells: Cells, alone: bool, reading: Reading) -> bool:
    """Whether to leave out a last row that has no label but is the sum of the rest."""
    if not reading.numeric or len(values) < 4 - alone or cells.rows[-1] == cells.rows[-2] or not values[-1]:
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        if not abs(np.nansum(values[:-1]) - values[-1]) <= 1e-9 * abs(values[-1]):
            return False
    place = f"Row {cells.rows[-1]} ({quoted(cells.texts[-1])}) is the sum of the rows above it"
    total = reading.either("total", f"{place}. Is it a total?", "A total", "An observation", alone)
    reading.notes.append(f"{place}, and was {'left out as a total' if total else 'kept as an observation'}.")
    return total


def _read_plain(body: Grid, layout: str | None, reading: Reading) -> Observations:
    cells, lengths = read_list(body, layout, reading)
    values, labels = _values(cells, reading)
    if _ends_with_total(values, cells, False, reading):
        values = values[:-1]
        lengths[-1] -= 1
    return Observations(values, labels, lengths=tuple(filter(None, lengths)))


def _read_table(table: Table, reading: Reading) -> Observations:
    check_size(len(table.body.rows))
    roles = assign_roles(table, reading)
    cells = table.cells(roles["value"])
    values, labels = _values(cells, reading)
    filled = [sum(map(bool, row)) for row in table.body.rows[-2:]]
    if _ends_with_total(values, cells, filled[-1] < filled[0] and "state" not in roles, reading):
        table, values = Table(table.body[:-1], table.positions), values[:-1]
    columns = {role: table.cells(name) for role, name in roles.items() if role != "value"}
    sequence = sequence_codes(columns["sequence"]) if "sequence" in columns else np.zeros(len(values), int)
    source, lengths, times = arrange(sequence, columns.get("time"), reading)
    unused = table.find("date", "datetime", "timestamp", "year")
    if unused and "time" not in roles and unused not in roles.values():
        reading.notes.append(
            f"To sort the rows by {quoted(unused)} and find missing times, make it the time column."
        )
    if (counts := table.find("count", "frequency")) and counts not in roles.values():
        reading.notes.append(f"Each row is one observation: the column {quoted(counts)} was not used.")
    if roles.get("time", "").casefold() == "step" and times[0] == "1":
        times = []  # they say no more than the positions do
    states, state_labels = None, tuple[str, ...]()
    if "state" in columns:
        codes, state_labels = code_states(columns["state"], reading)
        if state_labels:
            states = np.append(np.nan_to_num(codes, nan=-1), -1).astype(np.int64)[source]
    return Observations(
        np.append(values, np.nan)[source],  # so that the row -1 is a gap
        labels,
        lengths=tuple(lengths),
        times=tuple(times),
        states=states,
        state_labels=state_labels,
        column=roles["value"],
        sequence_column=roles.get("sequence"),
        time_column=roles.get("time"),
        state_column=roles.get("state"),
    )
