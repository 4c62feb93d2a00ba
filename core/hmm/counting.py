"""Rows of probabilities and the expected counts behind them: π, A and B are all treated alike."""

import numpy as np
from scipy.special import xlogy

from core.checks import Floats
from core.estimates import posterior_mode

# Divided by its row's total, a smaller count could round to a probability of 0 for an event
# that was counted, and Q would be −∞.
SMALLEST_COUNT = 1e-305


def expected_log(counts: Floats, p: Floats) -> float:
    """Σ counts · ln p, where 0 · ln 0 = 0."""
    return float(xlogy(counts, p).sum())


def reestimated(old: Floats, counts: Floats, alpha: Floats) -> Floats:
    """The mode of Dir(α + counts) for each row. A row with nothing to count stays as it was."""
    mode = posterior_mode(counts, alpha)
    return np.where(np.isnan(mode), old, mode)
