"""Forward-backward that is fast where it can be and exact everywhere.

The scaled recursions run first. Where they cannot prove that underflow cost them nothing,
the same pass is made again on logarithms.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, softmax

from core.checks import Floats
from core.errors import InputError
from core.hmm import logspace, scaled
from core.hmm.emissions.base import Emission, Observations
from core.hmm.scaled import Rows
from core.hmm.values import log
from core.hmm.vectors import states

# Underflow may be amplified this much: no probability is then off by more than about 1e-268.
LARGEST_AMPLIFICATION = 1e40
# With every A_jk and c_n above this, the amplification is under N K / 1e-30 and need not be measured.
PLAINLY_SAFE = 1e-15


class Chain(NamedTuple):
    """A model as inference sees it. `end` (K,) is the factor for ending in each state."""

    pi: Floats
    A: Floats
    end: Floats
    emission: Emission


class Workspace:
    """The large arrays of a pass. EM reuses them: fresh memory costs about as much as the pass itself."""

    def __init__(self, seen: Observations, K: int) -> None:
        N, U = len(seen.rows), len(seen.levels) + 1
        self.b, self.peaks, self.weights = np.empty((U, K)), np.empty(U), np.empty((U, K))
        self.alpha, self.c = np.empty((N, K)), np.empty(N + len(seen.sequences.lengths))


@dataclass(eq=False)
class ScaledPass:
    """A forward pass on probabilities."""

    chain: Chain
    seen: Observations
    b: Floats
    filtered: Floats
    c: Floats
    log_likelihood: float

    def log_filtered(self, steps: slice) -> Floats:
        return log(self.filtered[steps])

    def smooth(self, bins: Rows, gamma: Floats, moves: Floats) -> None:
        """Add each step's γ to `gamma[bins[n]]`, and the expected moves to `moves` (K + 2, K)."""
        _, A, end, _ = self.chain
        rows, bounds = self.seen.rows, self.seen.sequences.bounds
        scaled.backward(
            states(len(A)), A, end, self.b, rows, bounds, self.filtered, self.c, bins, gamma, moves
        )


class LogPass:
    """A forward pass on logarithms. ln α (13.36) is `message` plus the running sum of `shift`."""

    def __init__(self, chain: Chain, seen: Observations, space: Workspace | None = None) -> None:
        space = space or Workspace(seen, len(chain.pi))
        self.chain, self.seen = chain, seen
        log_b, bounds = chain.emission.log_table(seen, space.b), seen.sequences.bounds
        self.message, self.shift = space.alpha, space.c[: len(seen.rows)]
        logspace.sweep(log(chain.pi), log(chain.A), log_b, seen.rows, bounds, self.message, self.shift)
        self.message += log_b[seen.rows]
        self.message -= np.where(np.isfinite(self.shift), self.shift, 0)[:, None]
        self.final = self.message[bounds[1:] - 1] + log(chain.end)
        with np.errstate(over="ignore"):
            self.log_likelihood = float(self.shift.sum() + logsumexp(self.final, axis=1).sum())

    @cached_property
    def filtered(self) -> Floats:
        return softmax(self.message, axis=1)

    def log_filtered(self, steps: slice) -> Floats:
        """ln p(z_n | x_1..n), up to a constant for each step."""
        return self.message[steps]

    def smooth(self, bins: Rows, gamma: Floats, moves: Floats) -> None:
        if self.log_likelihood == -np.inf:
            raise self.impossible()
        final, bounds = softmax(self.final, axis=1), self.seen.sequences.bounds
        logspace.smooth(log(self.chain.A), self.message, bounds, final, bins, gamma, moves)

    def impossible(self) -> InputError:
        """Why data with probability 0 has no posterior, and where."""
        x = self.seen.sequences
        dead = np.isneginf(self.shift)
        stuck = dead.copy()
        stuck[x.bounds[1:] - 1] |= np.isneginf(self.final).all(axis=1)
        n = int(np.argmax(stuck) if stuck.any() else np.argmin(self.shift))
        verb = "stop after" if stuck[n] and not dead[n] else "produce the observation at"
        return InputError(
            f"The data are impossible under this model: no state it can reach can {verb} {x.position(n)}."
        )


def forward(chain: Chain, seen: Observations, space: Workspace | None = None) -> ScaledPass | LogPass:
    """The forward pass, with the likelihood (13.63)."""
    pi, A, end, emission = chain
    K, rows, bounds = states(len(pi)), seen.rows, seen.sequences.bounds
    space = space or Workspace(seen, len(pi))
    b, peaks, alpha, c = emission.log_table(seen, space.b), space.peaks, space.alpha, space.c
    scaled.subtract_peaks(K, b, peaks)
    np.exp(b, out=b)
    log_likelihood, smallest = scaled.forward(K, pi, A, end, b, peaks, rows, bounds, alpha, c)
    if smallest > PLAINLY_SAFE or scaled.amplification(K, A, end, b, rows, bounds, c) < LARGEST_AMPLIFICATION:
        return ScaledPass(chain, seen, b, alpha, c, float(log_likelihood))
    return LogPass(chain, seen, space)
