"""Places for EM to start. `like` gives the family, the number of symbols and whether there is a stop."""

import numpy as np

from core.checks import Floats, Ints
from core.hmm.emissions.base import Emission
from core.hmm.model import HMM
from core.hmm.sequences import Data, Sequences
from core.hmm.values import whole_number

# The share of each observation that is spread over all states, so that none starts too sure.
DOUBT = 0.1
# Half an imagined count of each symbol: a zero would never recover.
IMAGINED = np.full((), 1.5)
FAR_FROM_COLLAPSE = 1e6
STAY = 0.8
CLUSTERING_ROUNDS = 20


def random_start(like: HMM, x: Data, n_states: int, rng: np.random.Generator) -> HMM:
    """Emissions scattered over the data, and transitions anywhere from restless to sticky."""
    K, data = _checked(like, x, n_states)
    lean = rng.uniform(-0.6, 0.9)
    habit = np.eye(K) if lean > 0 or K == 1 else (1 - np.eye(K)) / (K - 1)
    A = abs(lean) * habit + (1 - abs(lean)) * rng.dirichlet(np.full(K, 2.0), K)
    pi = rng.dirichlet(np.full(K, 5.0))
    return _with_stop(like, data, pi, A, like.emission.random(data.observed, K, rng))


def data_start(like: HMM, x: Data, n_states: int) -> HMM:
    """Cluster the observations, and take one M-step as if the clusters were the states."""
    K, data = _checked(like, x, n_states)
    emission = like.emission.taken(np.zeros(K, dtype=np.int64))
    if len(data.observed):
        seen = emission.encode(data.observed)
        clusters = _clusters(emission.features(data.observed), K)
        U = len(seen.levels)
        weights = np.bincount(seen.rows.astype(np.int64) * K + clusters, minlength=U * K).reshape(U, K)
        if emission.discrete:
            weights = (1 - DOUBT) * weights + DOUBT * np.outer(weights.sum(1), weights.sum(0) / len(clusters))
        occupancy, statistics = emission.statistics(seen.levels, weights.astype(np.float64))
        floor = FAR_FROM_COLLAPSE * emission.floor(data.observed)
        # A state that gets no cluster keeps these scattered parameters.
        emission = emission.random(data.observed, K, np.random.default_rng(0))
        emission = emission.maximised(occupancy, statistics, IMAGINED, floor)
    return _with_stop(like, data, np.full(K, 1 / K), STAY * np.eye(K) + (1 - STAY) / K, emission)


def _clusters(features: Floats, K: int) -> Ints:
    """K-means on a line (PRML 9.1), from groups of equal size. No cluster is allowed to empty."""
    order = np.argsort(features, kind="stable")
    ranked = features[order] - np.median(features)
    sums = np.concatenate([[0], np.cumsum(ranked)])
    edges = np.arange(K + 1) * len(ranked) // K
    for _ in range(CLUSTERING_ROUNDS if len(ranked) >= K else 0):
        centres = np.diff(sums[edges]) / np.diff(edges)
        moved = np.concatenate([[0], np.searchsorted(ranked, (centres[1:] + centres[:-1]) / 2), edges[-1:]])
        # A cluster of one would start its state collapsed.
        if np.diff(moved).min() < 2:
            break
        edges = moved
    clusters = np.empty(len(ranked), dtype=np.int64)
    clusters[order] = np.repeat(np.arange(K), np.diff(edges))
    return clusters


def _checked(like: HMM, x: Data, n_states: int) -> tuple[int, Sequences]:
    data = Sequences.of(x)
    like.emission.check(data)
    return whole_number(n_states, "The number of states", 1), data


def _with_stop(like: HMM, data: Sequences, pi: Floats, A: Floats, emission: Emission) -> HMM:
    if like.stop is None:
        return HMM(pi, A, emission)
    stop = len(data.lengths) / (len(data) + 1)
    return HMM(pi, (1 - stop) * A, emission, np.full(len(pi), stop))
