"""Finding the header of a table, below any title and above any row of units."""

import re
from statistics import median_low

from core.data.reading import Grid, Reading, quoted
from core.data.words import COIN_LETTERS, COIN_WORDS, HEADER_NAMES, VALUE_NAMES, is_gap, looks_numeric

TOP_ROWS = 30
SAMPLE_ROWS = 300


def _is_data(text: str, reading: Reading) -> bool:
    """Whether a cell is plainly an observation, so not a name."""
    word = text.casefold()
    if reading.kind == "coin" and (word in COIN_WORDS or not word.strip(COIN_LETTERS)):
        return True
    return looks_numeric(text)


def _holds_data(below: Grid, column: int, reading: Reading) -> bool:
    texts = [text for text in below.column(column).texts if not is_gap(text)]
    return 2 * sum(_is_data(text, reading) for text in texts) > len(texts)


def span(row: list[str]) -> int:
    """The length of a row without its trailing empty cells."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1]), 0)


def _named_row(top: Grid, reading: Reading) -> int | None:
    """The best of the rows of words that have a known name in them or plain data below them."""
    wanted = {name.strip().casefold() for name in reading.wanted.values() if name}
    ranked = []
    widest_above = 0  # of the rows that are not all words, such as "Exported, 2024-05-01"
    for i, row in enumerate(top.rows[:TOP_ROWS]):
        filled = {j: text for j, text in enumerate(row) if text}
        if not filled:
            continue
        names = {text.casefold() for text in filled.values()}
        below = top[i + 1 :]
        # A lone letter such as x or n is as likely to be a label.
        known = sum(reading.numeric or len(name) > 1 or not name.isascii() for name in names & HEADER_NAMES)
        after_blank = i > 0 and not any(top.rows[i - 1])
        # Beside a known name or above numbers, "No" or "heads" is a name, not a side of a coin.
        above_numbers = bool(below.rows) and any(map(looks_numeric, below.rows[0]))
        is_data = looks_numeric if known or above_numbers else lambda text: _is_data(text, reading)
        words = [j for j, text in filled.items() if not is_data(text) and not is_gap(text)]
        recurs = not reading.numeric and any(filled[j] in below.column(j).texts for j in words)
        if not below.rows and known < len(filled):  # "day night day" is no header
            break
        if names & wanted or (known > 1 and len(words) >= known and not recurs):
            ranked.append((len(names & wanted), len(names), known, after_blank, -i))
        elif len(words) < len(filled) or (recurs and known < 2):
            if next(iter(filled)) not in words or recurs:
                break
            widest_above = max(widest_above, len(filled))
        elif (known or any(_holds_data(below, j, reading) for j in words)) and (
            len(filled) > widest_above or known or after_blank
        ):
            ranked.append((0, len(names), known, after_blank, -i))
    return -max(ranked)[-1] if ranked else None


def _first_row_is_header(top: Grid, reading: Reading) -> bool:
    """For a first row with no known name and no clear difference from the rows below it."""
    first, below = top.rows[0], top[1:]
    if not below.rows or len(below.rows[0]) < span(first):
        return False
    if span(first) > 1 and not first[0] and below.rows[0][:1] == ["0"]:  # as pandas saves a Series
        return True
    if span(first) > 1 and first[0].casefold() in HEADER_NAMES and _holds_data(below, 0, reading):
        return True  # year, 2023, 2024
    columns = [below.column(j).texts for j in range(span(first))]
    rest = {text.casefold() for texts in columns for text in texts}
    names = [text for text in first if text]
    if reading.numeric or any(_is_data(t, reading) or is_gap(t) or t.casefold() in rest for t in names):
        return False
    # A label that never comes again, above labels that do, is more likely a name.
    repeating = any(len(texts) >= 2 * len(set(texts)) for texts in columns)
    lone_letters = all(len(text) == 1 for text in names)
    return _confirm_header(top, 0, reading, repeating and not lone_letters)


def _confirm_header(grid: Grid, index: int, reading: Reading, default: bool) -> bool:
    text = quoted(", ".join(filter(None, grid.rows[index])))
    question = f"Is row {grid.numbers[index]} ({text}) a header or data?"
    header = reading.either("header", question, "A header", "Data", default)
    reading.notes.append(
        f"Row {grid.numbers[index]} ({text}) was read as {'a header' if header else 'data'}."
    )
    return header


def _is_units(row: list[str], below: Grid, reading: Reading) -> bool:
    filled = [text for text in row if text]
    if filled and all(re.fullmatch(r"\(\D.*\)|\[.*\]|-", text) for text in filled):
        # A dash stands for "no unit", unless this table marks its gaps with one.
        return filled != ["-"] or not any("-" in other for other in below.rows)
    words = [j for j, text in enumerate(row) if not is_gap(text)]
    if not words or any(_is_data(row[j], reading) or re.search(r" \d", row[j]) for j in words):
        return False
    over_data = [j for j in range(len(row)) if _holds_data(below, j, reading)]
    if len(over_data) == 1 and over_data[0] in words:
        # Beside a label, or among flips and rolls, one word over data is a mistake in the data.
        return reading.numeric and len(words) == 1
    return any(j in words for j in over_data) or any(row[j] == "-" for j in over_data)


def split_header(grid: Grid, reading: Reading) -> tuple[list[str], Grid]:
    """The names in the header (none if there is no header) and the rows of data."""
    top = grid[:SAMPLE_ROWS]
    index = _named_row(top, reading)
    if index is None:
        return (grid.rows[0], grid[1:]) if _first_row_is_header(top, reading) else ([], grid)
    names = grid.rows[index]
    width = median_low([span(row) for row in top.rows[index + 1 :] if any(row)] or [0])
    is_title = span(names) < width and (span(names) == 1 or reading.separator == " ")
    certain = HEADER_NAMES if reading.numeric else VALUE_NAMES
    unknown = not any(name.casefold() in certain or name in reading.wanted.values() for name in names)
    if width == 1 and index == 0 and unknown and not _confirm_header(grid, 0, reading, True):
        return [], grid
    for i in range(index + is_title):
        if any(grid.rows[i]):
            reading.leave_out(grid, i, "a title")
    start = index + 1
    if is_title:
        return [], grid[start:]
    lowered = [name.casefold() for name in names]
    reading.exported = lowered[lowered[0] == "sequence" :][:2] in (["step", "value"], ["time", "value"])
    if start < len(top.rows) and _is_units(top.rows[start], top[start + 1 :], reading):
        question = f"Is row {grid.numbers[start]} a row of units or data?"
        if reading.either("units", question, "Units", "Data", True):
            reading.leave_out(grid, start, "units")
            start += 1
    return names, grid[start:]
