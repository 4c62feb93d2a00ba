"""Tables of faces and counts: down two columns, across two rows, or typed as "heads: 7, tails: 3"."""

import re

import numpy as np

from core.data.header import span
from core.data.labels import code_labels
from core.data.numerals import is_number, parse_numbers
from core.data.observations import MAX_VALUES, Observations
from core.data.reading import Grid, Reading, quoted
from core.data.table import Table, counts_up
from core.data.text import tidy
from core.data.words import COIN_WORDS, COUNT_NAMES, FACE_NAMES, HEADER_NAMES, INDEX_NAMES, TOTAL, is_gap
from core.errors import InputError
from core.limits import MAX_FACES, MAX_TOTAL

HEADER = ["face", "count"]

_COUNT = r"(?P<count>-?\d+(?:[.,]\d{3}(?![\d:=]))*(?:\.\d+)?)"
_WORD = r"(?P<face>[^\W\d]+)"
_PAIRS = (rf"(?P<face>\w+) *[:=] *{_COUNT}", rf"{_WORD} +{_COUNT}", rf"{_COUNT} +{_WORD}")


def typed_tally(text: str) -> Grid | None:
    """The table that "heads: 7, tails: 3", "heads 7 tails 3" or "7 heads and 3 tails" stands for."""
    if len(text) > 2000:
        return None
    text = "\n".join(map(tidy, text.splitlines()))
    for pattern in _PAIRS:
        pairs = list(re.finditer(rf"(?<!\w){pattern}(?!\w)", text))
        faces = [pair["face"].casefold() for pair in pairs]
        rest = re.sub(rf"(?<!\w){pattern}(?!\w)|\band\b|[\s,;、]", "", text)
        marked = pattern == _PAIRS[0]
        one_line = len(faces) > 1 and "\n" not in text.strip() and not any(map(is_gap, faces))
        if pairs and not rest and len(set(faces)) == len(faces) and (marked or one_line):
            rows = [[pair["face"], pair["count"]] for pair in pairs]
            numbers = [text.count("\n", 0, pair.start()) + 1 for pair in pairs]
            if len(faces) > 6 and counts_up(faces):  # perhaps numbered rolls, so left to be judged
                return Grid(rows, numbers)
            return Grid([HEADER, *rows], [0, *numbers])
    return None


def bare_totals(text: str, reading: Reading) -> Grid | None:
    """One line of numbers that could hardly be faces, as "3246, 3449, 2897": perhaps each face's count."""
    counts = re.split(r"[ ,;\t]+", tidy(text)) if len(text) < 400 and "\n" not in text.strip() else []
    if reading.kind != "die" or not 3 <= len(counts) <= MAX_FACES or not all(map(str.isdecimal, counts)):
        return None
    sizes = sorted(map(int, counts))
    middle = sizes[(len(sizes) - 1) // 2]
    if middle <= 6 or (middle > MAX_FACES and not "".join(counts).strip("123456")):
        return None
    question = f"Are these the counts of faces 1 to {len(counts)}?"
    if not reading.either(
        "totals", question, "Yes, counts", "No, rolls", None if middle > MAX_FACES else False
    ):
        return None
    return Grid(
        [HEADER, *([str(face), count] for face, count in enumerate(counts, start=1))], [1] * (len(counts) + 1)
    )


def turned_upright(grid: Grid, reading: Reading) -> Grid:
    """A row of faces over a row of counts becomes two columns; any other grid is returned as it is."""
    filled = [i for i, row in enumerate(grid.rows[:10]) if any(row)]
    if len(grid.rows) > 10 or len(filled) < 2:
        return grid
    *titles, upper, lower = filled
    faces, counts = (grid.rows[i][: span(grid.rows[i])] for i in (upper, lower))
    if not 2 <= len(faces) == len(counts) <= MAX_FACES + 2 or any(span(grid.rows[i]) > 1 for i in titles):
        return grid
    labelled = not is_number(counts[0])
    sides = [face.casefold() for face in faces[labelled:] if not TOTAL.fullmatch(face)]
    numbered = counts_up(sides) and sides[0] == "1"
    named = len(set(sides)) == len(sides) > 1 and not any(is_number(s) or s in HEADER_NAMES for s in sides)
    if reading.kind == "coin":
        numbered, named = labelled and sorted(sides) == ["0", "1"], named and len(sides) == 2
    if not (numbered or named) or not all(map(is_number, counts[labelled:])):
        return grid
    for i in titles:
        reading.leave_out(grid, i, "a title")
    rows = [list(pair) for pair in zip(faces, counts, strict=True)]
    if named or counts[0].casefold() in COUNT_NAMES:
        rows = [HEADER, *rows[labelled:]]
    return Grid(rows, [grid.numbers[lower]] * len(rows))


def tally_columns(table: Table, reading: Reading) -> tuple[str, str] | None:
    """The names of the columns of faces and of counts, if that is what the table is."""
    names = list(table.positions)
    face, count = table.find(*sorted(FACE_NAMES)), table.find("count", *sorted(COUNT_NAMES))
    if len(names) < 2 or reading.exported or (len(names) > 2 and not count):
        return None
    count = count or names[names[1] != face]
    face = face or next(name for name in names if name != count)
    faces, counts = table.sample(face), table.sample(count)
    distinct = len({text.casefold() for text in faces}) == len(faces) <= MAX_FACES
    if face == count or face.casefold() in INDEX_NAMES or not any(map(is_number, counts)):
        return None
    if (wanted := reading.wanted["value"]) and table.find(wanted) not in (face, count):
        return None
    if names[0] == count and counts == [str(i + 1) for i in range(len(counts))]:
        return None  # "n" numbers the rows
    if count.casefold() in COUNT_NAMES and (distinct or not counts_up(counts)):
        if face.casefold() in FACE_NAMES or (distinct and len(names) == 2):
            return face, count
        default: bool | None = True if distinct else None
    elif not distinct or len(faces) < 2:
        return None
    elif reading.kind == "coin":
        if len(faces) > 2 or (set(counts) <= {"0", "1"} and all(map(is_number, faces))):
            return None
        default = True if all(text.casefold() in COIN_WORDS for text in faces) else None
    elif any(map(is_number, faces)) and not (counts_up(faces) and faces[0] == "1"):
        return None
    elif set(counts) <= set("123456") or count.casefold() in HEADER_NAMES:  # these could be rolls
        if len(faces) != 6 or count.casefold() in HEADER_NAMES:
            default = face.casefold() in FACE_NAMES
        else:
            default = face.casefold() in FACE_NAMES or None
    else:
        default = True
    question = f"Does {quoted(count)} count how often each face in {quoted(face)} came up?"
    chosen = reading.either("tally", question, "Yes, faces and counts", "No, single observations", default)
    return (face, count) if chosen else None


def read_tally(table: Table, face: str, count: str, reading: Reading) -> Observations:
    reading.exported = True  # each face is listed once, so a rare one is no typo
    faces, amounts = table.cells(face), table.cells(count)
    codes, labels = code_labels(faces, reading)
    counts = parse_numbers(amounts, reading, whole_up_to=MAX_TOTAL)
    if len(codes) > 1 and sorted(codes) == list(range(len(codes))):
        labels = labels[: len(codes)]  # a table of faces 1 to K describes the whole die
    totals = [0] * len(labels)
    for row, code, amount in zip(faces.rows, codes, counts, strict=True):
        if np.isnan(code) or np.isnan(amount):
            raise InputError(
                f"Row {row} needs both a face and a count. Write 0 for a face that never came up."
            )
        totals[int(code)] += int(amount)
    if max(totals) > MAX_TOTAL:
        raise InputError(f"The counts of one face add up to more than the limit of {MAX_TOTAL:,}.")
    reading.notes.append("This is a table of faces and counts, so the order of the throws is unknown.")
    values = np.repeat(np.arange(len(totals), dtype=np.float64), totals if sum(totals) <= MAX_VALUES else 0)
    return Observations(values, labels, tuple(totals), (len(values),) if len(values) else (), column=face)
