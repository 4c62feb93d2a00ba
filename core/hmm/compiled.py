"""Numba kernels."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})(function)


def warm_up() -> None:
    """Compile in the background."""
