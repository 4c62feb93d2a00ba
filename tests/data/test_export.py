import csv
import io

import numpy as np
import pytest

from core.data import csv_bytes, read_observations
from tests.data.support import shown

AWKWARD = [
    "=1+1",
    "-x",
    "+",
    "-",
    "@a",
    "a,b",
    "a;=b",
    'say "hi"',
    "NA",
    "?",
    "'q",
    "A",
    "a",
    "total",
    "表",
    "-1",
]
AWKWARD += ["value", "(x)", "light rain", "ACGTACGT", "#REF!"]


def test_no_cell_can_run_as_a_formula():
    texts = [*AWKWARD, " =1", "\t=1", "\r=1", "＝1", "a\n=1", 'a;"=1']
    text = csv_bytes({"=head": texts, "n": [-np.inf] * len(texts)}).decode("utf-8-sig")
    for separator in ",;":
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
            assert not [c for c in row if c.lstrip().startswith(tuple("=+-@＝")) and not c.startswith("-1")]


def test_floats_come_back_exactly():
    rng = np.random.default_rng(0)
    values = np.append(rng.normal(size=300) * 10.0 ** rng.integers(-300, 300, 300), [np.nan, 1.234, 5e-324])
    data = csv_bytes({"step": np.arange(1, 304), "value": values})
    assert data.startswith(b"\xef\xbb\xbf")
    np.testing.assert_array_equal(read_observations(data, "a.csv", "numbers").values, values)


POOLS = [
    ("coin", ["H", "T"]),
    ("coin", ["=a", "NA"]),
    ("die", ["1", "2", "6", "20"]),
    ("symbols", AWKWARD),
    ("counts", [0.0, 1.0, 2.0, 1234.0]),
    ("numbers", [1.234, -5.0, 100.125]),
]


@pytest.mark.parametrize(("kind", "pool"), POOLS)
def test_observations_read_back_unchanged(kind, pool):
    rng = np.random.default_rng(1)

    def draw(options, size):
        return [None if rng.random() < 0.25 else options[rng.integers(len(options))] for _ in range(size)]

    for _ in range(150):
        lengths = rng.integers(1, 8, rng.integers(1, 4)).tolist()
        size = sum(lengths)
        values, states = draw(pool, size), draw(AWKWARD[:12], size)
        values[rng.integers(size)], states[rng.integers(size)] = pool[rng.integers(len(pool))], "fair"
        states = [state if state != "A" else "fair" for state in states]
        columns = {"sequence": np.repeat(np.arange(len(lengths)) + 1, lengths)} if len(lengths) > 1 else {}
        times = [(), [f"t{i}" for i in range(size)], [str(1990 + i) for i in range(size)]][rng.integers(3)]
        columns |= {"time": times} if times else {"step": np.arange(size) + 1}
        columns["value"] = values
        if with_states := rng.random() < 0.5:
            columns["state"] = states
        read = read_observations(csv_bytes(columns), "a.csv", kind)
        assert (shown(read), list(read.lengths), read.times) == (values, lengths, tuple(times)), columns
        if with_states:
            assert [(*read.state_labels, None)[code] for code in read.states] == states


def test_totals_read_back_unchanged():
    data = csv_bytes({"face": ["=1+1", "NA", "red"], "count": [10**12, 0, 3]})
    read = read_observations(data, "a.csv", "die")
    assert (read.labels, read.totals) == (("=1+1", "NA", "red"), (10**12, 0, 3))
