"""The recursions on logarithms: slower than `scaled`, whose arguments they share, but nothing underflows."""

import math

import numpy as np

from core.checks import Floats, Ints
from core.hmm.compiled import kernel
from core.hmm.scaled import Rows
from core.hmm.vectors import States, max_plus, put, put_choices, row, vector

# A term this far under the largest, in logs, does not change a sum of doubles.
NEGLIGIBLE = -40.0


@kernel
def sweep(
    log_first: Floats, log_A: Floats, log_b: Floats, rows: Rows, bounds: Ints, arriving: Floats, shift: Floats
) -> None:
    """Pass messages along each sequence. `arriving` (N, K) gets each before its step's emission.

    After the emission a message is lowered by its maximum, `shift[n]`, which keeps its digits on
    long sequences. Forwards this is (13.36); on reversed data with Aᵀ it is (13.38).
    """
    K = len(log_first)
    message = np.empty(K)
    for s in range(len(bounds) - 1):
        for n in range(bounds[s], bounds[s + 1]):
            for k in range(K):
                if n == bounds[s]:
                    arriving[n, k] = log_first[k]
                    continue
                peak, total = -np.inf, 0.0
                for j in range(K):
                    peak = max(peak, message[j] + log_A[j, k])
                for j in range(K):
                    term = message[j] + log_A[j, k] - peak
                    if term > NEGLIGIBLE:
                        total += math.exp(term)
                arriving[n, k] = peak + np.log(total)
            peak = -np.inf
            for k in range(K):
                message[k] = arriving[n, k] + log_b[rows[n], k]
                peak = max(peak, message[k])
            shift[n] = peak
            if peak > -np.inf:
                for k in range(K):
                    message[k] -= peak


@kernel
def smooth(
    log_A: Floats, log_alpha: Floats, bounds: Ints, final: Floats, bins: Rows, gamma: Floats, moves: Floats
) -> None:
    """From each sequence's last γ, `final` (S, K), fill `gamma` and `moves` as `scaled.backward` does.

    Given z_n the past is independent of the future, so ξ(j, k) = γ(z_nk) p(j | k, x_1..n−1):
    a product of two probabilities, in which whatever underflows is truly negligible.
    """
    K = len(log_A)
    now, before, share = np.empty(K), np.empty(K), np.empty(K)
    for s in range(len(bounds) - 1):
        for k in range(K):
            now[k] = final[s, k]
            moves[K + 1, k] += now[k]
        for n in range(bounds[s + 1] - 1, bounds[s] - 1, -1):
            for k in range(K):
                gamma[bins[n], k] += now[k]
                before[k] = 0.0
            if n == bounds[s]:
                break
            for k in range(K):
                if now[k] == 0:
                    continue
                peak, total = -np.inf, 0.0
                for j in range(K):
                    peak = max(peak, log_alpha[n - 1, j] + log_A[j, k])
                for j in range(K):
                    share[j] = math.exp(log_alpha[n - 1, j] + log_A[j, k] - peak)
                    total += share[j]
                for j in range(K):
                    xi = now[k] * share[j] / total
                    moves[j, k] += xi
                    before[j] += xi
            now, before = before, now
        for k in range(K):
            moves[K, k] += now[k]


@kernel
def viterbi(
    K: States,
    log_pi: Floats,
    log_A: Floats,
    log_end: Floats,
    log_b: Floats,
    rows: Rows,
    bounds: Ints,
    path: Ints,
) -> float:
    """Fill `path` by (13.68) to (13.71), and return its ln p(X, Z)."""
    psi, final = np.empty((len(rows), len(K)), dtype=np.uint8), np.empty((1, len(K)))
    log_joint = 0.0
    for s in range(len(bounds) - 1):
        first, last = bounds[s], bounds[s + 1] - 1
        omega = vector(K, log_pi) + row(K, log_b, rows[first])
        for n in range(first + 1, last + 1):
            put_choices(psi, n, omega, log_A)
            omega = max_plus(omega, log_A) + row(K, log_b, rows[n])
        put(final, 0, omega + vector(K, log_end))
        state = np.uint8(0)
        for k in range(len(K)):
            if final[0, k] > final[0, state]:
                state = np.uint8(k)
        log_joint += final[0, state]
        for n in range(last, first, -1):
            path[n] = state
            state = psi[n, state]
        path[first] = state
    return log_joint
