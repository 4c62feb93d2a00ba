"""Real numbers: each state has its own mean and variance."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from core.checks import Floats, Ints, finite, positive
from core.errors import InputError
from core.hmm.compiled import kernel
from core.hmm.emissions.base import Emission
from core.hmm.sequences import LARGEST_VALUE
from core.hmm.values import store, unchecked

FLOOR_RATIO = 1e-6
SMALLEST_VARIANCE = 1e-300


class Moments(NamedTuple):
    """For each state (K,): the γ-weighted mean of x, and Σ_n γ(z_nk) (x_n − mean_k)²."""

    mean: Floats
    scatter: Floats


@dataclass(frozen=True, eq=False, init=False)
class Gaussian(Emission):
    """p(x | k) = N(x | mean_k, var_k), each of shape (K,)."""

    mean: Floats
    var: Floats

    def __init__(self, mean: ArrayLike, var: ArrayLike) -> None:
        store(self, mean=finite(mean, "The means", 1), var=positive(var, "The variances", 1))
        if len(self.mean) != len(self.var):
            raise InputError(f"There are {len(self.mean)} means but {len(self.var)} variances.")
        if np.abs(self.mean).max() > LARGEST_VALUE:
            raise InputError(f"The means must lie within ±{LARGEST_VALUE:g}.")
        if self.var.min() < SMALLEST_VARIANCE:
            raise InputError(f"The variances must be at least {SMALLEST_VARIANCE:g}.")

    @property
    def log_peak(self) -> Floats:
        """ln of each state's density at its mean."""
        return -0.5 * (np.log(self.var) + np.log(2 * np.pi))

    def log_density(self, levels: Floats, out: Floats) -> None:
        _log_density(self.mean, self.var, self.log_peak, levels, out)

    def draw(self, z: Ints, rng: np.random.Generator) -> Floats:
        return self.mean[z] + np.sqrt(self.var)[z] * rng.standard_normal(len(z))

    def statistics(self, levels: Floats, weights: Floats) -> tuple[Floats, Moments]:
        occupancy, mean, scatter = _moments(self.mean, levels, weights)
        return occupancy, Moments(mean, scatter)

    def expected_log_prob(self, occupancy: Floats, statistics: Moments) -> float:
        squares = statistics.scatter + occupancy * (statistics.mean - self.mean) ** 2
        with np.errstate(over="ignore"):
            return float(occupancy @ self.log_peak - 0.5 * (squares / self.var).sum())

    def maximised(self, occupancy: Floats, statistics: Moments, alpha: Floats, floor: float) -> Self:
        """(13.20) and (13.21)."""
        var = np.divide(statistics.scatter, occupancy, out=self.var.copy(), where=occupancy > 0)
        # Lifting a variance that began under the floor could lower the likelihood.
        var = np.maximum(var, np.minimum(self.var, floor))
        return unchecked(type(self), mean=np.where(occupancy > 0, statistics.mean, self.mean), var=var)

    def floor(self, observed: Floats) -> float:
        """A millionth of the square of a small step between neighbouring observations.

        The variance of all the data would not do: one outlier, or states far apart, would
        lift the floor over the true variances.
        """
        steps = np.abs(np.diff(observed))
        steps = steps[steps > 0]
        steps = steps[:: 1 + len(steps) // 1000]
        if len(steps):
            scale = np.partition(steps, len(steps) // 4)[len(steps) // 4]
        else:
            scale = np.abs(observed).max(initial=0) or 1
        return max(FLOOR_RATIO * float(scale) ** 2, SMALLEST_VARIANCE)

    def has_collapsed(self, floor: float) -> bool:
        return bool(self.var.min() <= floor)

    def random(self, observed: Floats, n_states: int, rng: np.random.Generator) -> Self:
        x = observed if len(observed) else np.zeros(1)
        var = max(x.var(), self.floor(x) / FLOOR_RATIO)
        mean = rng.choice(x, n_states) + 0.1 * np.sqrt(var) * rng.standard_normal(n_states)
        return type(self)(mean.clip(-LARGEST_VALUE, LARGEST_VALUE), var * rng.uniform(0.25, 1, n_states))

    def distance(self, other: Self) -> Floats:
        """The Wasserstein distance, in units of the widest standard deviation."""
        mine, theirs = np.sqrt(self.var), np.sqrt(other.var)
        apart = np.hypot(self.mean[:, None] - other.mean, mine[:, None] - theirs)
        return apart / max(mine.max(), theirs.max())


@kernel
def _log_density(mean: Floats, var: Floats, log_peak: Floats, x: Floats, out: Floats) -> None:
    half_precision = 0.5 / var
    for n in range(len(x)):
        for k in range(len(mean)):
            out[n, k] = log_peak[k] - half_precision[k] * (x[n] - mean[k]) ** 2


@kernel
def _moments(old_mean: Floats, x: Floats, gamma: Floats) -> tuple[Floats, Floats, Floats]:
    """Σγ, the weighted mean, and the scatter about it. Centring first keeps the digits of x ≈ 10⁹ ± 1."""
    K = len(old_mean)
    total, mean, drift, scatter = np.zeros(K), np.zeros(K), np.zeros(K), np.zeros(K)
    for n in range(len(x)):
        for k in range(K):
            total[k] += gamma[n, k]
            mean[k] += gamma[n, k] * x[n]
    for k in range(K):
        mean[k] = mean[k] / total[k] if total[k] > 0 else old_mean[k]
    for n in range(len(x)):
        for k in range(K):
            deviation = x[n] - mean[k]
            drift[k] += gamma[n, k] * deviation
            scatter[k] += gamma[n, k] * deviation * deviation
    for k in range(K):
        if total[k] > 0:
            # The first pass rounded the mean; the deviations say by how much.
            error = drift[k] / total[k]
            mean[k] += error
            scatter[k] = max(scatter[k] - error * drift[k], 0.0)
    return total, mean, scatter
