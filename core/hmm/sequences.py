"""Observations: one or more sequences, laid end to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from core.checks import Floats, Ints, finite
from core.errors import InputError
from core.hmm.values import store

# Squares of the observations, summed, must stay finite.
LARGEST_VALUE = 1e100


@dataclass(frozen=True, eq=False, init=False)
class Sequences:
    """`values` (N,), where NaN is a gap, cut into independent sequences of the given `lengths` (S,)."""

    values: Floats
    lengths: Ints

    def __init__(self, values: ArrayLike, lengths: ArrayLike) -> None:
        numbers = _numbers(values)
        sizes = finite(lengths, "The lengths of the sequences", 1)
        if numbers.size == 0 or (sizes == 0).any():
            which = "The sequence" if sizes.size == 1 else f"Sequence {np.argmin(sizes) + 1}"
            raise InputError(f"{which} is empty: it needs at least one observation.")
        if (sizes < 0).any() or (sizes % 1).any() or sizes.sum() != numbers.size:
            raise InputError(f"The lengths must be positive whole numbers that add up to {numbers.size}.")
        store(self, values=numbers, lengths=sizes.astype(np.int64))
        self.refuse(np.abs(numbers) > LARGEST_VALUE, f"observations must lie within ±{LARGEST_VALUE:g}")

    @classmethod
    def of(cls, x: "Data") -> "Sequences":
        """From one sequence, a list of sequences or a `Sequences`."""
        if isinstance(x, Sequences):
            return x
        if isinstance(x, np.ndarray) and x.ndim == 2 and x.shape[1] == 1 < len(x):
            raise InputError("A single column is ambiguous: give one flat sequence, or a list of sequences.")
        several = isinstance(x, Sequence | np.ndarray) and np.iterable(x) and len(x) > 0 and np.iterable(x[0])
        parts = [_numbers(part) for part in x] if several else [_numbers(x)]  # type: ignore[union-attr]
        return cls(np.concatenate(parts), [len(part) for part in parts])

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def bounds(self) -> Ints:
        """(S + 1,): sequence s is `values[bounds[s]:bounds[s + 1]]`."""
        bounds = np.concatenate([[0], np.cumsum(self.lengths)])
        bounds.setflags(write=False)
        return bounds

    @property
    def starts(self) -> Ints:
        return self.bounds[:-1]

    @cached_property
    def observed(self) -> Floats:
        """The values without the gaps."""
        gaps = np.isnan(self.values)
        observed = self.values[~gaps] if gaps.any() else self.values
        observed.setflags(write=False)
        return observed

    def position(self, n: int) -> str:
        """Index n in words, counting from 1."""
        s = int(np.searchsorted(self.starts, n, side="right")) - 1
        step = f"step {n - self.starts[s] + 1}"
        return step if len(self.lengths) == 1 else f"{step} of sequence {s + 1}"

    def refuse(self, wrong: Any, rule: str) -> None:
        """Raise InputError for the first step marked in `wrong` (N,), if there is one."""
        if wrong.any():
            n = int(np.argmax(wrong))
            raise InputError(f"The value at {self.position(n)} is {self.values[n]:.12g}, but {rule}.")


Data: TypeAlias = Sequences | ArrayLike | Sequence[ArrayLike]


def _numbers(values: Any) -> Floats:
    try:
        numbers = np.array(values, dtype=np.float64)
        if numbers.ndim == 1:
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("A sequence must be a list of numbers.")
