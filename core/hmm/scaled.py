"""The scaled forward-backward recursions (PRML 13.2.4): the fast path.

Step n has emission probabilities `b[rows[n]]`, sequence s covers the steps from `bounds[s]` up to
`bounds[s + 1]`, and `end` is the factor for ending in each state: the stop probabilities, or ones.
"""

import numpy as np
from numpy.typing import NDArray

from core.checks import Floats, Ints
from core.hmm.compiled import kernel

Rows = NDArray[np.uint32]

# The smallest normal double. Below it digits are lost and arithmetic can be very slow.
TINY = 2.2250738585072014e-308


@kernel
def subtract_peaks(log_b: Floats, peaks: Floats) -> None:
    """Shift each row in place to a maximum of 0, so that its exponential cannot vanish."""
    for u in range(len(log_b)):
        peak = -1e308
        for k in range(log_b.shape[1]):
            peak = max(peak, log_b[u, k])
        for k in range(log_b.shape[1]):
            log_b[u, k] -= peak
        peaks[u] = peak


@kernel
def forward(
    pi: Floats, A: Floats, end: Floats, b: Floats, rows: Rows, bounds: Ints, alpha: Floats, c: Floats
) -> None:
    """Fill α̂ (N, K) and c (N + S,) by (13.59). The last S factors are for each sequence's ending."""
    K, N = len(pi), len(rows)
    for s in range(len(bounds) - 1):
        first, last = bounds[s], bounds[s + 1] - 1
        for n in range(first, last + 1):
            total = 0.0
            for k in range(K):
                if n == first:
                    arriving = pi[k]
                else:
                    arriving = 0.0
                    for j in range(K):
                        arriving += alpha[n - 1, j] * A[j, k]
                alpha[n, k] = arriving * b[rows[n], k]
                total += alpha[n, k]
            c[n] = total
            for k in range(K):
                alpha[n, k] /= total
        c[N + s] = 0.0
        for k in range(K):
            c[N + s] += alpha[last, k] * end[k]


@kernel
def amplification(A: Floats, end: Floats, b: Floats, rows: Rows, bounds: Ints, c: Floats) -> float:
    """The most that underflow can have cost `forward`, in units of TINY.

    Suppose that every state lost one unit at every step, and carry the losses forward by the same
    recursion. They stay small unless a path that had vanished would have come back.
    """
    K, N = len(end), len(rows)
    lost, before = np.empty(K), np.empty(K)
    worst = 0.0
    for s in range(len(bounds) - 1):
        lost[:] = 0.0
        for n in range(bounds[s], bounds[s + 1]):
            for k in range(K):
                before[k] = lost[k]
            for k in range(K):
                arriving = 0.0
                for j in range(K):
                    arriving += before[j] * A[j, k]
                lost[k] = (arriving * b[rows[n], k] + 1.0) / c[n]
                worst = max(worst, lost[k])
        for k in range(K):
            worst = max(worst, (lost[k] * end[k] + 1.0) / c[N + s])
    return worst


@kernel
def backward(
    A: Floats,
    end: Floats,
    b: Floats,
    rows: Rows,
    bounds: Ints,
    alpha: Floats,
    c: Floats,
    bins: Rows,
    gamma: Floats,
    moves: Floats,
) -> None:
    """Run β̂ back by (13.62), adding each γ (13.64) to `gamma[bins[n]]`.

    `moves` (K + 2, K) receives Σ ξ (13.65), then Σ γ over first steps, then over last steps.
    """
    K, N = len(end), len(rows)
    beta, ahead = np.empty(K), np.empty(K)
    for s in range(len(bounds) - 1):
        first, last = bounds[s], bounds[s + 1] - 1
        for k in range(K):
            beta[k] = end[k] / c[N + s]
            moves[K + 1, k] += alpha[last, k] * beta[k]
        for n in range(last, first - 1, -1):
            for k in range(K):
                gamma[bins[n], k] += alpha[n, k] * beta[k]
            if n == first:
                break
            for k in range(K):
                ahead[k] = b[rows[n], k] * beta[k] / c[n]
            for j in range(K):
                total = 0.0
                for k in range(K):
                    total += A[j, k] * ahead[k]
                    moves[j, k] += alpha[n - 1, j] * ahead[k]
                beta[j] = total
        for k in range(K):
            moves[K, k] += alpha[first, k] * beta[k]
    for j in range(K):
        for k in range(K):
            moves[j, k] *= A[j, k]
