"""The views of the Priors page."""

from collections.abc import Callable

from core.plots.board import Board
from core.plots.priors.risk import risk
from core.plots.priors.shift import shift
from core.plots.priors.smoothing import smoothing
from core.plots.priors.washout import washout
from core.scenes.priors import PriorsScene

# Inside EM is drawn from fits that take time, so it is called apart.
QUICK_VIEWS: dict[str, Callable[[PriorsScene], Board]] = {
    "Shift": shift,
    "Washout": washout,
    "Risk": risk,
    "Smoothing": smoothing,
}
