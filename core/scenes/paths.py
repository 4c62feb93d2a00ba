"""Q for the first few steps alone, worked out twice: path by path (13.12), and from γ and ξ (13.17)."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import softmax

from core.checks import Floats, Ints
from core.hmm import HMM, expected_counts, q_terms
from core.scenes.record import Record

MAX_PATHS = 144


def longest_prefix(record: Record, states: int) -> int:
    fitting = 7 if states == 1 else int(np.log(MAX_PATHS + 0.5) / np.log(states))
    return min(fitting, int(record.sequences.lengths[0]))


def _going_on(model: HMM) -> HMM:
    """A prefix does not end the sequence, so no chance of stopping is charged for it."""
    return HMM.assemble(model.pi, model.A, model.emission)


@dataclass(frozen=True)
class Enumeration:
    paths: Ints  # (P, n)
    weights: Floats  # (P,): p(Z | X, θold)
    terms: Floats  # (P, 3): the three sums of ln p(X, Z | θ)
    from_counts: Floats  # (3,): the terms of (13.17)

    @classmethod
    def of(cls, old: HMM, new: HMM, x: Floats) -> "Enumeration":
        old, new = _going_on(old), _going_on(new)
        paths = np.array(list(product(range(old.n_states), repeat=len(x))))
        weights = softmax(old.log_joint_terms(x, paths).sum(axis=1))
        return cls(paths, weights, new.log_joint_terms(x, paths), q_terms(new, expected_counts(old, x)))

    @property
    def products(self) -> Floats:
        """Weight times complete-data log-likelihood. A path of no weight adds nothing, even if impossible."""
        return self.weights * np.where(self.weights > 1e-280, self.terms.sum(axis=1), 0)
