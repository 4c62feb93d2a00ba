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
        scaled.backward(A, end, self.b, rows, bounds, self.filtered, self.c, bins, gamma, moves)


class LogPass:
    """A forward pass on logarithms. ln α (13.36) is `message` plus the running sum of `shift`."""

    def __init__(self, chain: Chain, seen: Observations) -> None:
        self.chain, self.seen = chain, seen
        log_b, bounds = chain.emission.log_table(seen), seen.sequences.bounds
        self.message, self.shift = np.empty((len(seen.rows), len(chain.pi))), np.empty(len(seen.rows))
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


def forward(chain: Chain, seen: Observations) -> ScaledPass | LogPass:
    """The forward pass, with the likelihood (13.63)."""
    pi, A, end, emission = chain
    rows, bounds = seen.rows, seen.sequences.bounds
    b = emission.log_table(seen)
    peaks = np.empty(len(b))
    scaled.subtract_peaks(b, peaks)
    np.exp(b, out=b)
    alpha, c = np.empty((len(rows), len(pi))), np.empty(len(rows) + len(bounds) - 1)
    scaled.forward(pi, A, end, b, rows, bounds, alpha, c)
    smallest = c.min()
    exact = smallest > 1 / LARGEST_AMPLIFICATION and (
        min(smallest, A.min()) > PLAINLY_SAFE
        or scaled.amplification(A, end, b, rows, bounds, c) < LARGEST_AMPLIFICATION
    )
    if not exact:
        del b, alpha
        return LogPass(chain, seen)
    return ScaledPass(chain, seen, b, alpha, c, float(np.log(c).sum() + peaks[rows].sum()))
