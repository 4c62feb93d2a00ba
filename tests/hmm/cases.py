"""Seeded models and data, and the published examples."""

import numpy as np

from core.hmm import HMM, Categorical, Gaussian, Poisson

FAMILIES = ("categorical", "gaussian", "poisson")
EVEN = [[0.5, 0.5], [0.5, 0.5]]

# Eisner (2002), "An Interactive Spreadsheet for Teaching the Forward-Backward Algorithm".
CONES = np.array([int(c) - 1 for c in "233232322313311121113121112332322"])
ICE_CREAM = HMM(
    [0.5, 0.5], [[0.8, 0.1], [0.1, 0.8]], Categorical([[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]]), [0.1, 0.1]
)

# Major earthquakes a year, 1900-2006: USGS, in Zucchini and MacDonald, Hidden Markov Models for Time Series.
EARTHQUAKES = np.fromstring(
    """13 14 8 10 16 26 32 27 18 32 36 24 22 23 22 18 25 21 21 14 8 11 14 23 18 17 19 20 22 19 13 26 13 14
    22 24 21 22 26 21 23 24 27 41 31 27 35 26 28 36 39 21 17 22 17 19 15 34 10 15 22 18 15 20 15 22 19 16
    30 27 29 23 20 16 21 21 25 16 18 15 18 14 10 15 8 15 6 11 8 7 18 16 13 12 13 20 15 16 12 18 15 16 13
    15 16 11 11""",
    sep=" ",
)

# Durbin et al., Biological Sequence Analysis.
CASINO = HMM([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], Categorical([[1 / 6] * 6, [0.1] * 5 + [0.5]]))


def with_rows(pi, exits, emission):
    K = len(pi)
    return HMM(pi, exits[:, :K], emission, exits[:, K] if exits.shape[1] > K else None)


def ordinary(family, K, rng, stop=False):
    emission = {
        "categorical": Categorical(rng.dirichlet(np.ones(4), K)),
        "gaussian": Gaussian(rng.normal(0, 2, K), rng.uniform(0.5, 2, K)),
        "poisson": Poisson(rng.uniform(1, 12, K)),
    }[family]
    return with_rows(rng.dirichlet(np.ones(K)), rng.dirichlet(np.ones(K + stop), K), emission)


def nasty(rng):
    """A model full of zeros and tiny probabilities, and sequences that it did not produce."""
    K, N = rng.choice([2, 3, 5]), rng.integers(2, 60)

    def rows(count, width):
        scale = rng.choice(
            [0, 1e-300, 1e-200, 1e-100, 1e-30, 1e-12, 1], (count, width), p=rng.dirichlet([1] * 7)
        )
        table = rng.random((count, width)) * scale
        table[np.arange(count), rng.integers(min(K, width), size=count)] = rng.uniform(0.1, 1, count)
        return table / table.sum(axis=1, keepdims=True)

    runs = np.repeat(rng.integers(K, size=N), rng.integers(1, 12, N))[:N]
    match rng.choice(FAMILIES):
        case "categorical":
            emission, x = Categorical(rows(K, K)), runs.astype(float)
        case "gaussian":
            emission = Gaussian(rng.normal(0, rng.choice([3, 10, 40]), K), rng.uniform(0.5, 2, K))
            x = emission.sample(runs, rng) + 100 * (rng.random(N) < 0.03)
        case _:
            emission = Poisson(rng.choice([0, 1e-9, 1, 30, 300], K) * rng.uniform(1, 2, K))
            x = emission.sample(runs, rng).astype(float)
    x[rng.random(N) < 0.05] = np.nan
    model = with_rows(rows(1, K)[0], rows(K, K + rng.integers(2)), emission)
    return model, np.array_split(x, rng.integers(1, 3))
