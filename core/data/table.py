"""A table with named columns, and which of them plays which role."""

from collections import Counter
from dataclasses import dataclass

from core.data.export import unescape
from core.data.header import SAMPLE_ROWS, span
from core.data.numerals import is_number
from core.data.observations import MAX_COLUMNS, check_size
from core.data.reading import Cells, Grid, Reading, quoted
from core.data.words import COIN_WORDS, INDEX_NAMES, TOTAL, VALUE_NAMES, is_gap
from core.errors import InputError

DEFAULT_NAMES = {"sequence": ("sequence",), "time": ("time", "step"), "state": ("state",)}


@dataclass(frozen=True)
class Table:
    body: Grid
    positions: dict[str, int]  # of each named column

    def cells(self, name: str) -> Cells:
        return self.body.column(self.positions[name])

    def sample(self, name: str) -> list[str]:
        """The first cells of a column that are not gaps."""
        return [t for t in self.body[:SAMPLE_ROWS].column(self.positions[name]).texts if not is_gap(t)]

    def find(self, *names: str) -> str | None:
        for name in names:
            for column in sorted(self.positions, key=lambda column: column != name):
                if column.casefold() == name.strip().casefold():
                    return column
        return None


def counts_up(texts: list[str]) -> bool:
    """Whether these are three or more consecutive whole numbers, as row numbers and years are."""
    if len(texts) < 3 or not (texts[0].isdecimal() and len(texts[0]) < 15):
        return False
    return all(text == str(number) for number, text in enumerate(texts, int(texts[0])))


def without_totals(body: Grid, reading: Reading) -> Grid:
    """Leave out the rows that start with a word such as Total."""
    firsts = [row[0] or next(filter(None, row), "") if row else "" for row in body.rows]
    if firsts and reading.kind != "symbols" and not reading.exported:  # the last row may say it anywhere
        above = {text for row in body.rows[-SAMPLE_ROWS:-1] for text in row}
        firsts[-1] = next((t for t in body.rows[-1] if TOTAL.fullmatch(t) and t not in above), firsts[-1])
    words = set(TOTAL.findall("\n".join(firsts)))
    if not words:
        return body
    uses = Counter(firsts)
    # "Average" may be one of the labels, and so may "total" where no number stands beside it.
    words = {word for word in words if uses[word] == 1 or "total" in word.casefold()}
    totals = [
        i
        for i, first in enumerate(firsts)
        if first in words
        and (reading.kind != "symbols" or any(character.isdigit() for character in "".join(body.rows[i])))
    ]
    if not totals or (reading.exported and reading.kind == "symbols") or 2 * len(totals) > len(firsts):
        return body
    reading.leave_out(body, totals[0], "a row of totals")
    if len(totals) > 1:
        reading.notes.append(f"So were {len(totals) - 1:,} more, down to row {body.numbers[totals[-1]]}.")
    kept = sorted(set(range(len(firsts))).difference(totals))
    while kept and not any(body.rows[kept[-1]]):
        kept.pop()
    return body.take(kept)


def name_columns(header: list[str], body: Grid) -> Table:
    """Columns without a name are numbered, or left out if they are empty too."""
    width = max(len(header), max(map(len, body.rows)))
    if header and width > len(header):
        for row, number in zip(body.rows, body.numbers, strict=True):
            if span(row) > len(header):
                raise InputError(
                    f"Row {number} ({quoted(', '.join(row))}) has more cells than the header. "
                    "Put quotation marks around a value that contains the separator."
                )
    if width > MAX_COLUMNS:
        width = max(span(header), max(map(span, body.rows)))
        check_size(width, MAX_COLUMNS, "columns")
    unnamed = not all(header) or width > len(header)
    filled = {j for row in body.rows for j, text in enumerate(row) if text} if unnamed else set()
    positions: dict[str, int] = {}
    for j in range(width):
        name = unescape(header[j]) if j < len(header) else ""
        if name or j in filled:
            name = name or f"Column {j + 1}"
            while name in positions:
                name += f" (column {j + 1})"
            positions[name] = j
    return Table(body, positions)


def _fits(texts: list[str], reading: Reading) -> bool:
    if reading.numeric:
        return 2 * sum(map(is_number, texts)) > len(texts)
    if reading.kind == "coin":
        return 2 * sum(text.casefold() in COIN_WORDS for text in texts) > len(texts)
    return bool(texts) and (reading.kind == "symbols" or 2 * sum(map(str.isdecimal, texts)) > len(texts))


def _value_column(table: Table, taken: set[str | None], reading: Reading) -> str:
    free = [name for name in table.positions if name not in taken]
    if not free:
        raise InputError("No column is left for the values. Choose the value column.")
    if (named := table.find("value")) in free:
        return str(named)
    data = [n for n in free if n.casefold() not in INDEX_NAMES and not counts_up(table.sample(n))]
    if len(table.positions) == 1:
        return free[0]
    likely = [name for name in data if _fits(table.sample(name), reading)] or data
    likely = [name for name in likely if name.casefold() in VALUE_NAMES] or likely
    question = f"Which column holds the observations: {', '.join(map(quoted, (likely or free)[:12]))}?"
    if len(likely) == 1 and len(free) == 1:
        return free[0]
    return reading.choose("column", question, free, likely[0] if len(likely) == 1 else None)


def assign_roles(table: Table, reading: Reading) -> dict[str, str]:
    """Column names by role: value, and those of sequence, time and state that are present."""
    roles: dict[str, str] = {}
    for role, name in reading.wanted.items():
        if name:
            found = table.find(name)
            if found is None:
                present = ", ".join(map(quoted, list(table.positions)[:20]))
                raise InputError(f"There is no column named {quoted(name)}. The columns are {present}.")
            if found in roles.values():
                raise InputError(f"The column {quoted(found)} was chosen twice. Give it one role.")
            roles[role] = found
    for role, names in DEFAULT_NAMES.items():
        found = table.find(*names)
        spare = len(table.positions) - len(roles) > ("value" not in roles)
        if reading.wanted[role] is None and found and found not in roles.values() and spare:
            roles[role] = found
    if "value" not in roles:
        roles["value"] = _value_column(table, set(roles.values()), reading)
    return roles
