"""Putting the rows of a table in order: by sequence, then by time, with gaps for missing times."""

import re
from collections.abc import Callable

import numpy as np

from core.checks import Ints
from core.data.export import unescape
from core.data.observations import MAX_VALUES
from core.data.reading import Cells, Reading, quoted
from core.errors import InputError

# Times as whole numbers of some unit, and the label of any such number.
Clock = tuple[Ints, Callable[[int], str]]

_DAY_FIRST, _MONTH_FIRST = "Day first", "Month first"


def _number_clock(texts: list[str]) -> Clock | None:
    lines = "\n".join(texts).replace(",", ".")
    if re.search(r"(?m)^(?!-?[0-9]{1,13}(\.[0-9]+)?$)", lines):
        return None
    numbers = np.array(lines.split("\n"), dtype=np.float64)
    for scale in 10 ** np.arange(10):
        ticks = np.round(numbers * scale)
        if np.abs(ticks).max() < 2**53 and np.abs(ticks - numbers * scale).max() < 1e-6:
            return ticks.astype(np.int64), lambda tick: f"{tick / scale:.15g}"  # noqa: B023
    return np.unique(numbers, return_inverse=True)[1], str  # ranks: in order, with none missing


def _date_clock(texts: list[str], reading: Reading) -> Clock | None:
    import pandas as pd

    day, _, hour = texts[0].partition(" ")
    time = ("", " %H:%M", " %H:%M:%S")[min(hour.count(":"), 2)]
    formats = {"": "ISO8601"}
    if short := re.fullmatch(r"\d\d?([-/.])\d\d?\1(\d\d)?\d\d", day):
        year = "%Y" if short[2] else "%y"
        formats = {_DAY_FIRST: short[1].join(("%d", "%m", year)) + time}
        if short[1] != ".":
            formats[_MONTH_FIRST] = short[1].join(("%m", "%d", year)) + time
    elif re.fullmatch(r"\d\d? [A-Za-z]{3} \d{4}", texts[0]):
        formats = {"": "%d %b %Y"}
    elif not re.match(r"\d{4}[-/]\d", day):
        return None
    parsed = {name: pd.to_datetime(texts, format=f, errors="coerce", utc=True) for name, f in formats.items()}
    valid = {name: dates for name, dates in parsed.items() if not dates.hasnans}
    if not valid:
        return None
    name = next(iter(valid))
    if len(valid) > 1 and not valid[_DAY_FIRST].equals(valid[_MONTH_FIRST]):
        question = f"In dates such as {quoted(texts[-1])}, does the day or the month come first?"
        name = reading.choose("dates", question, list(valid), None)
    dates = valid[name].tz_localize(None)
    moments = dates.to_numpy()
    unit = next(u for u in ("D", "m", "s", "ms", "us", "ns") if (moments.astype(f"M8[{u}]") == moments).all())
    if unit == "D" and (dates.day.nunique() == 1 or dates.is_month_end.all()):
        months = moments.astype("M8[M]").astype(np.int64)

        def month_label(tick: int) -> str:
            month = np.datetime64(tick, "M")
            if len(texts[0]) <= len("2024-01"):
                return str(month)
            last = (month + np.timedelta64(1, "M")).astype("M8[D]") - np.timedelta64(1, "D")
            return str(
                last
                if dates.is_month_end.all()
                else min(last, month.astype("M8[D]") + np.timedelta64(dates.day[0] - 1, "D"))
            )

        return months, month_label
    ticks = moments.astype(f"M8[{unit}]").astype(np.int64)
    return ticks, lambda tick: str(np.array(tick).astype(f"M8[{unit}]")).replace("T", " ")


def sequence_codes(cells: Cells) -> Ints:
    """Sequences are numbered as they first appear. An empty cell, as under a merged one, continues."""
    if not cells.texts[0]:
        raise InputError(f"Row {cells.rows[0]} does not say which sequence it belongs to.")
    codes: dict[str, int] = {}
    name = ""
    return np.array([codes.setdefault(name := text or name, len(codes)) for text in cells.texts])


def _steps(ticks: Ints, inside: Ints, reading: Reading) -> tuple[Ints, int]:
    """How many steps each row lies after the one before it, and the length of a step."""
    steps = np.ones(len(ticks), dtype=np.int64)
    waits = ticks[inside] - ticks[inside - 1]
    if not len(waits) or waits.min() == waits.max():
        return steps, 0
    step = int(waits.min())
    missing = int((waits // step - 1).sum(dtype=np.float64))
    if (waits % step).any() or len(ticks) + missing > MAX_VALUES:
        reading.notes.append("The times are not evenly spaced. Each row was read as one step.")
        return steps, 0
    question = f"Some times have no row ({missing:,}). Are they gaps?"
    regular = bool(2 * (waits == step).sum() >= len(waits))
    if reading.either("missing", question, "Yes, gaps", "No, each row is one step", regular):
        steps[inside] = waits // step
        reading.notes.append(f"Times that have no row ({missing:,}) were filled in as gaps.")
    else:
        reading.notes.append("The times are not evenly spaced. Each row was read as one step.")
    return steps, step


def arrange(sequence: Ints, times: Cells | None, reading: Reading) -> tuple[Ints, list[int], list[str]]:
    """The row behind each step (-1 for a missing time), the length of each sequence, and time labels."""
    order = np.argsort(sequence, kind="stable")
    lengths = np.bincount(sequence).tolist()
    if times is None:
        return order, lengths, []
    texts = [unescape(text) for text in times.texts]
    clock = _number_clock(texts) or _date_clock(texts, reading)
    if clock is None:
        reading.notes.append("The times are not all numbers or dates, so the rows stay in the order given.")
        return order, lengths, [texts[i] for i in order.tolist()]
    by_time = np.lexsort((clock[0], sequence))
    ticks = clock[0][by_time]
    inside = np.flatnonzero(np.diff(sequence[by_time]) == 0) + 1
    if len(repeats := inside[ticks[inside] == ticks[inside - 1]]):
        row = by_time[repeats[0]]
        reading.notes.append(
            f"Row {times.rows[row]} repeats the time {quoted(texts[row])}, so the rows stay in the order "
            "given. If there are several sequences, choose a sequence column."
        )
        return order, lengths, [texts[i] for i in order.tolist()]
    if (by_time != order).any():
        question = "The rows are not in time order. Sort them?"
        if not reading.either("order", question, "Yes, by time", "No, as given", True):
            return order, lengths, [texts[i] for i in order.tolist()]
        reading.notes.append("The rows were put in time order.")
    steps, step = _steps(ticks, inside, reading)
    places = np.cumsum(steps) - 1
    source = np.full(places[-1] + 1, -1)
    source[places] = by_time
    labels = [texts[i] for i in source.tolist()]
    for row in np.flatnonzero(steps > 1).tolist():
        for back in range(1, steps[row]):
            labels[places[row] - back] = clock[1](int(ticks[row]) - back * step)
    return source, np.bincount(sequence[by_time], weights=steps).astype(int).tolist(), labels
