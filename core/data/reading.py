"""What the stages of the reader pass along: rows, cells, and the record of what was assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from core.data.observations import Choice, Kind, NeedsChoice
from core.errors import InputError
from core.limits import MAX_LABEL


def quoted(text: str) -> str:
    return f"“{text[:MAX_LABEL]}…”" if len(text) > MAX_LABEL else f"“{text}”"


@dataclass(frozen=True)
class Grid:
    """Rows of trimmed text, of any lengths, with their numbers in the spreadsheet."""

    rows: list[list[str]]
    numbers: Sequence[int]

    def __getitem__(self, part: slice) -> "Grid":
        return Grid(self.rows[part], self.numbers[part])

    def take(self, indices: Sequence[int]) -> "Grid":
        return Grid([self.rows[i] for i in indices], [self.numbers[i] for i in indices])

    def column(self, index: int) -> "Cells":
        return Cells([row[index] if index < len(row) else "" for row in self.rows], self.numbers)


@dataclass(frozen=True)
class Cells:
    """One text for each step, with the number of the row that it came from."""

    texts: list[str]
    rows: Sequence[int]

    def place(self, text: str) -> str:
        index = self.texts.index(text)
        row = self.rows[index]
        if self.rows.count(row) == 1:
            return f"Row {row}: {quoted(text)}"
        return f"Row {row}, value {index - self.rows.index(row) + 1}: {quoted(text)}"

    def error(self, text: str, reason: str) -> InputError:
        return InputError(f"{self.place(text)} {reason}.")


@dataclass
class Reading:
    """One run of the reader: what the caller asked for, and what has been decided so far."""

    kind: Kind
    answers: Mapping[str, str]
    wanted: Mapping[str, str | None]  # column names by role: value, sequence, time, state
    separator: str = ""
    columns: tuple[str, ...] = ()
    exported: bool = False  # laid out as our own export, whose labels are meant as they stand
    notes: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)

    @property
    def numeric(self) -> bool:
        return self.kind in ("counts", "numbers")

    def choose(self, key: str, question: str, options: Sequence[str], default: str | None) -> str:
        """The user's answer, else the default; with neither, ask.

        An answer that is not on offer is left over from other input, and is passed over.
        """
        answer = self.answers.get(key)
        chosen = answer if answer in options else default
        choice = Choice(key, question, tuple(options), chosen)
        if chosen is None:
            raise NeedsChoice(choice, self.columns)
        self.choices.append(choice)
        return chosen

    def either(self, key: str, question: str, yes: str, no: str, default: bool | None) -> bool:
        return self.choose(key, question, (yes, no), {True: yes, False: no, None: None}[default]) == yes

    def leave_out(self, grid: Grid, index: int, reason: str) -> None:
        text = quoted(" ".join(filter(None, grid.rows[index])))
        self.notes.append(f"Row {grid.numbers[index]} ({text}) was left out as {reason}.")
