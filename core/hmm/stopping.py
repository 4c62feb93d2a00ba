"""When EM has arrived, and at what."""

from itertools import combinations, pairwise

import numpy as np

from core.hmm.model import HMM
from core.hmm.trace import StopReason

PATIENCE = 4
# The relative error of a computed objective, with room to spare.
ROUNDING = 1e-13
# A probability that grows by this factor in one iteration is on its way somewhere.
GROWTH = 1.01
SAME = 1e-9


def has_converged(objective: list[float], old: HMM, new: HMM, tol: float) -> bool:
    """Whether less than `tol` is left to gain.

    A small step is not enough, since EM crosses plateaus in small steps. The gains must have been
    small and shrinking for several iterations, fast enough that all those to come add up to less
    than `tol`; and no probability may be climbing out of obscurity.
    """
    gains = [after - before for before, after in pairwise(objective[-1 - PATIENCE :])]
    noise = ROUNDING * (1 + abs(objective[-1]))
    # A start that the prior rules out has objective −∞, and its gain is not small.
    if len(gains) < PATIENCE or not all(gain <= tol + noise < np.inf for gain in gains):
        return False
    # Gains that shrink by r = later / earlier each time add up to later / (1 − r).
    settled = all(
        later <= noise or later * earlier < tol * (earlier - later) for earlier, later in pairwise(gains)
    )
    return settled and not _is_climbing(old, new)


def _is_climbing(old: HMM, new: HMM) -> bool:
    return any((new.tables[part] > GROWTH * table).any() for part, table in old.tables.items())


def kind_of_fixed_point(model: HMM, floor: float) -> StopReason:
    if model.emission.has_collapsed(floor):
        return "variance_floor"
    return "identical_states" if has_identical_states(model) else "converged"


def has_identical_states(model: HMM) -> bool:
    """Whether some states emit alike and lead to the same places, so that no data can tell them apart."""
    alike = model.emission.distance(model.emission) < SAME
    # Moves are compared by the kind of state they reach, not by its name.
    reach = np.column_stack([model.A @ alike, model.chain.end])
    return any(
        alike[j, k] and np.abs(reach[j] - reach[k]).max() < SAME
        for j, k in combinations(range(model.n_states), 2)
    )
