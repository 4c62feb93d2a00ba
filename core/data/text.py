"""Cutting text into rows and cells."""

import csv
import io
import math
import re
import unicodedata

from core.data.numerals import is_number
from core.data.observations import MAX_CELLS, MAX_ROWS, check_size
from core.data.reading import Grid, Reading, quoted
from core.data.words import COIN_WORDS, looks_numeric
from core.errors import InputError

SEPARATORS = "\t;,|；，、"
SAMPLE_LINES = 200
NOT_TEXT = "This is not plain text in a known encoding. Save the data as CSV (UTF-8) or XLSX."
LEGACY_ENCODINGS = {"Windows-1252": "cp1252", "Shift-JIS": "cp932"}

# Not NFKC, which would turn 10² into 102.
_PLAIN: dict[int, int | str] = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_PLAIN |= {0x3000: " ", ord("\n"): " ", ord("\t"): " ", 0x200B: "", 0xFEFF: ""}


def decode(data: bytes, reading: Reading) -> str:
    """A short file can pass for either of the older encodings, so the user has the last word on those."""
    from charset_normalizer import from_bytes

    answer = LEGACY_ENCODINGS.get(reading.answers.get("encoding", ""))
    allowed = ["utf_8", "utf_16", "utf_32", *([answer] if answer else LEGACY_ENCODINGS.values())]
    # The library scores prose, and tables score badly: so no threshold, and valid UTF-8 always wins.
    matches = from_bytes(data, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None:
        raise InputError(NOT_TEXT)
    for name, codec in LEGACY_ENCODINGS.items():
        if match.encoding == codec:
            reading.choose("encoding", "Which encoding is the file in?", list(LEGACY_ENCODINGS), name)
    return str(match)


def tidy(cell: str) -> str:
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    return unicodedata.normalize("NFC", cell).translate(_PLAIN).strip()


def _unwrapped(text: str, reading: Reading) -> str:
    """Without a code fence, the brackets of a Python list, or comment lines. Rows keep their numbers."""
    if "```" in text:
        text = re.sub(r"(?m)^```\w*$", "", text).rstrip()
    if listed := re.fullmatch(r"\s*\[([^\[\]]*)\]\s*", text):
        return listed[1].replace("'", '"')
    if comments := re.match(r"(?:(?:# |>[A-Za-z])[^\n\t;,]*\n){1,100}", text):
        reading.notes.append(f"The comment at the top ({quoted(comments[0].splitlines()[0])}) was left out.")
        return "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _inside_numbers(mark: str, lines: list[str], reading: Reading) -> bool:
    """Whether the comma in 1,5 or the space in 1 234 belongs to the number."""
    data = [line for line in lines if looks_numeric(line)]
    headers = lines[: lines.index(data[0])] if data else []
    tokens = data if mark == " " else [t for line in data for t in re.split(r",? +", line)]
    marked = [token for token in tokens if mark in token]
    if not marked or len(tokens) < 2 or (headers and mark == "," and mark in headers[-1]):
        return False
    if not all(is_number(token, whole=reading.kind == "counts") for token in marked):
        return False
    name = "comma" if mark == "," else "space"
    question = f"Is the {name} in {quoted(marked[0])} part of one number, or does it separate two values?"
    one_column = bool(headers) and mark not in headers[-1]
    return reading.either(name, question, "Part of one number", "Separates values", one_column or None)


def _spaces_separate(lines: list[str], reading: Reading) -> bool:
    """Whether spaces stand between values, as in "sunny rainy", or inside them, as in "light rain"."""
    data = [line for line in lines if looks_numeric(line)] or lines[1:] or lines
    if not any(" " in line for line in data):  # so a first line with spaces is either a header or data
        first = lines[0].casefold().split()
        known = COIN_WORDS | {line.casefold() for line in data}
        return len(first) > 1 and all(len(w) == 1 or looks_numeric(w) or w in known for w in first)
    if reading.numeric:
        return not _inside_numbers(" ", lines, reading)
    phrases = [line.split() for line in lines if " " in line]
    words = {word for phrase in phrases for word in phrase}
    if len(lines) == 1 or not phrases or max(map(len, phrases)) > 3:
        return True
    if any(map(looks_numeric, words)) or all(len(word) == 1 for word in words):
        return True
    question = f"Is {quoted(' '.join(phrases[-1]))} several observations or one?"
    several = words <= set(lines) or len(phrases) == len(lines)
    return reading.either("space", question, "One for each word", "One for each line", several)


def _separator(text: str, reading: Reading) -> str:
    """The mark between cells, or "" when each line is one cell."""
    sample = re.sub(r'"[^"]*"', "q", text.lstrip()[:200_000]).split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
    lines = [line for line in sample if line.strip()] or [""]
    # A mark in a title alone is no separator.
    body = lines[1:] if len(lines) > 2 and not looks_numeric(lines[0]) else lines
    share = {mark: sum(mark in line for line in body) / len(body) for mark in SEPARATORS}
    mark = max(SEPARATORS, key=lambda mark: min(share[mark], 0.6))
    lines = [tidy(line) for line in lines]
    if share[mark] and not (mark == "," and reading.numeric and _inside_numbers(mark, lines, reading)):
        return mark
    return " " if _spaces_separate(lines, reading) else ""


def _cut(text: str, separator: str) -> list[list[str]]:
    if separator == " ":
        text = text.replace("\u3000", " ").replace("\t", " ")
        text = "\n".join(line.strip() for line in text.split("\n"))
    if not separator and '"' not in text:  # a line of rolls may be longer than the csv module allows
        return [[line] if line else [] for line in text.split("\n")]
    rows: list[list[str]] = []
    try:
        rows.extend(
            csv.reader(io.StringIO(text), delimiter=separator or "\0", skipinitialspace=True, strict=True)
        )
    except csv.Error:
        raise InputError(
            f"Row {len(rows) + 1} has a quotation mark out of place, or a cell that is far too long."
        ) from None
    return rows


def text_grid(text: str, reading: Reading) -> Grid:
    text = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if re.search(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        raise InputError(NOT_TEXT)
    text = re.sub(r"\xa0(?!\d{3}\b)", " ", text)  # a no-break space stays only where it groups thousands
    declared = re.match(r'(?i)"?sep=([^\w\n"])"?[,;\t]*\n', text)
    text = _unwrapped(text[declared.end() :] if declared else text, reading)
    if text.endswith("\n\n") and text.strip():
        reading.notes.append("Blank lines at the end were left out. Write NA for a gap there.")
    text = text.rstrip("\n ")
    check_size(text.count("\n") + 1, MAX_ROWS, "rows")
    reading.separator = declared[1] if declared else _separator(text, reading)
    if reading.separator.strip(" "):
        check_size(text.count(reading.separator), MAX_CELLS, "cells")
    rows = _cut(text, reading.separator)
    # Most files need neither pass over their cells.
    if not text.isascii() or len(rows) <= text.count("\n") or ("\t" in text and reading.separator != "\t"):
        rows = [[tidy(cell) for cell in row] for row in rows]
    elif " " in text:
        rows = [[cell.strip() for cell in row] for row in rows]
    if reading.separator == "|":  # the rule under a Markdown header
        rows[:5] = [[] if re.fullmatch(r"[-:]{6,}", "".join(row)) else row for row in rows[:5]]
    return Grid(rows, range(1, len(rows) + 1))
