"""Observations with no other columns beside them: down a column, along rows, or run together."""

from collections import Counter
from itertools import chain, repeat

from core.data.header import SAMPLE_ROWS, span
from core.data.observations import check_size
from core.data.reading import Cells, Grid, Reading, quoted
from core.data.table import counts_up
from core.data.words import COIN_LETTERS, COIN_WORDS, is_gap, looks_numeric

ONE_SEQUENCE, ROW_SEQUENCES, COLUMNS = (
    "One sequence, row after row",
    "A sequence in each row",
    "Columns of a table",
)
GAP, BREAK, NOTHING = "Gaps", "Breaks between sequences", "Nothing"


def _columns_differ(top: Grid) -> bool:
    """Whether rows look like records (a number or a date, then a value) and not like a wrapped list."""
    rows = [row for row in top.rows if any(row)]
    columns = [[t for t in texts if not is_gap(t)] for texts in zip(*rows, strict=False)]
    shapes = {
        Counter((looks_numeric(t), sum(map(t[1:].count, "-/:")) > 1) for t in texts).most_common(1)[0][0]
        for texts in columns
        if texts
    }
    return len(shapes) > 1 or (len(columns) < 5 and any(map(counts_up, columns[:1])))


def choose_layout(body: Grid, reading: Reading) -> str:
    """How to read several rows of several cells that have no header."""
    top = body[:SAMPLE_ROWS]
    widths = {len(row) for row in top.rows if any(row)}
    default: str | None = ONE_SEQUENCE
    if any(reading.wanted.values()) or (min(widths, default=0) > 1 and _columns_differ(top)):
        default = COLUMNS
    elif len(widths) == 1 and (reading.numeric or (max(widths) == 2 and len(top.rows) > 2)):
        default = None
    question = "There are several rows of several values, and no header. How are they laid out?"
    return reading.choose("layout", question, (ONE_SEQUENCE, ROW_SEQUENCES, COLUMNS), default)


def _run_together(rows: list[list[str]], reading: Reading) -> bool:
    """Whether each character is an observation, as in HTTHH, 315116 or ACGTTA."""
    tokens = [text for row in rows[:SAMPLE_ROWS] for text in row[:SAMPLE_ROWS] if not is_gap(text)]
    if reading.numeric or reading.exported or all(len(token) == 1 for token in tokens):
        return False
    letters = "".join(token[:1000] for token in set(tokens)).casefold()
    if reading.kind == "coin":
        words = sum(token.casefold() in COIN_WORDS for token in tokens)
        coin_letters = sum(map(letters.count, COIN_LETTERS + "?-"))
        if 2 * words > len(tokens):
            return False
        return len(tokens) == 1 or coin_letters >= 0.7 * len(letters)
    rolls = reading.kind == "die" and 2 * sum(map(str.isdecimal, letters)) > len(letters)
    long = [token for token in tokens if len(token) >= (3 if rolls else 4)]
    if "." in letters or "e+" in letters or (len(tokens) > 1 and 2 * len(long) < len(tokens)):
        return False
    if not rolls and 2 * len(set(tokens)) <= len(tokens) and max(map(len, tokens)) <= 20:
        return False  # words come again
    few_letters = not letters.strip("123456") or len(set(letters)) <= min(6, len(letters) // 2)
    default = rolls or len(tokens) == 1 or few_letters or (len(long[0]) > 20 and " " not in letters)
    if not default and not (letters.isdecimal() or long[0].isupper()):
        return False
    question = f"Is each character of {quoted(max(tokens, key=len))} an observation?"
    return reading.either("characters", question, "Yes, each character", "No, the whole word", default)


def _spaces_separate_too(rows: list[list[str]], reading: Reading) -> bool:
    """Whether cells hold several observations each, as in "H T T, H H" or "sun fog, fog, sun"."""
    cells = {text.casefold() for row in rows[:SAMPLE_ROWS] for text in row[:SAMPLE_ROWS]}
    words = {word for text in cells if " " in text for word in text.split()}
    if reading.numeric or reading.separator in ("", " ") or not words:
        return False
    return all(len(word) == 1 or word.isdecimal() or word in cells or word in COIN_WORDS for word in words)


def _blank_lines(body: Grid, one_per_line: bool, reading: Reading) -> str:
    blank = [i for i, row in enumerate(body.rows) if not any(row)]
    if not blank:
        return NOTHING
    # A spreadsheet saves an empty cell of a lone column as a blank line. Double spacing is not that.
    double_spaced = len(blank) > 2 and blank == list(range(blank[0] % 2, len(body.rows), 2))
    default = GAP if one_per_line and not double_spaced else NOTHING
    meaning = reading.choose("blank", "What do the blank rows stand for?", (GAP, BREAK, NOTHING), default)
    outcome = "left out" if meaning == NOTHING else f"read as {meaning.lower()}"
    reading.notes.append(f"Blank rows ({len(blank):,}, from row {body.numbers[blank[0]]}) were {outcome}.")
    return meaning


def read_list(body: Grid, layout: str | None, reading: Reading) -> tuple[Cells, list[int]]:
    """The cells in reading order, and the length of each sequence."""
    rows = body.rows
    if any(len(row) > 1 and not row[-1] and any(row) for row in rows):
        reading.notes.append("Empty cells at the end of a row were left out. Write NA for a gap there.")
        rows = [row[: span(row)] for row in rows]
    if _spaces_separate_too(rows, reading):
        rows = [[word for text in row for word in text.split() or [""]] for row in rows]
    if _run_together(rows, reading):
        check_size(sum(map(len, chain.from_iterable(rows))))
        rows = [
            [c for text in row for c in ([text] if is_gap(text) else text.replace(" ", ""))] for row in rows
        ]
        if layout is None and sum(map(any, rows)) > 1:
            question = "Do the lines make one sequence or several?"
            layout = reading.choose("layout", question, (ONE_SEQUENCE, ROW_SEQUENCES), ONE_SEQUENCE)
    one_per_line = all(len(row) == 1 for row in rows if any(row))
    blank = _blank_lines(body, one_per_line, reading)
    rows = [row if any(row) else [""] * (blank == GAP) for row in rows]
    sizes = list(map(len, rows))
    check_size(sum(sizes))
    lengths = sizes if layout == ROW_SEQUENCES else [sum(sizes)]
    if blank == BREAK and layout != ROW_SEQUENCES:
        lengths = [0]
        for size in sizes:
            lengths[-1:] = [lengths[-1] + size] if size else [lengths[-1], 0]
    numbers = (
        body.numbers if set(sizes) == {1} else list(chain.from_iterable(map(repeat, body.numbers, sizes)))
    )
    return Cells(list(chain.from_iterable(rows)), numbers), [length for length in lengths if length]
