"""How long computations say where they are, and hear that they should stop."""

from collections.abc import Callable

# Takes the fraction done and a few words; returns True to stop with what is finished.
Report = Callable[[float, str], bool]


def silent(fraction: float, words: str) -> bool:
    return False
