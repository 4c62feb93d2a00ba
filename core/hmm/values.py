"""Small tools for frozen values that hold arrays."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.checks import Floats, Ints
from core.errors import InputError

T = TypeVar("T")
Scalar = TypeVar("Scalar", bound=np.generic)


def store(value: T, **fields: Any) -> T:
    """Set the fields of a frozen dataclass while it is being built; arrays become read-only."""
    for field in fields.values():
        if type(field) is np.ndarray:
            field.setflags(write=False)
    value.__dict__.update(fields)
    return value


def unchecked(kind: type[T], **fields: Any) -> T:
    """A value from fields known to be valid. Checking an M-step would cost more than making it."""
    return store(object.__new__(kind), **fields)


def log(p: ArrayLike) -> Floats:
    """ln p, where ln 0 = −∞ is an answer and not a warning."""
    with np.errstate(divide="ignore"):
        return np.log(p)


def whole_number(value: Any, name: str, least: int) -> int:
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value}.")
    return int(value)


def permutation(order: ArrayLike, n_states: int) -> Ints:
    states = np.asarray(order)
    if states.ndim != 1 or sorted(states.tolist()) != list(range(n_states)):
        raise InputError(f"The new order must name each of the {n_states} states once.")
    return states.astype(np.int64)


def read_only(array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.setflags(write=False)
    return array
