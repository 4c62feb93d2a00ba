import math

import numpy as np
import pytest
from scipy.special import gammaln

from core.smoothing import Smoothing
from core.washout import Stream


@pytest.mark.parametrize("seed", range(60))
def test_agreement_is_what_counting_finds(seed):
    rng = np.random.default_rng(seed)
    priors, tolerance = 10 ** rng.uniform(-1, 1.7, (rng.integers(2, 5), 2)), rng.uniform(0.01, 0.3)
    unordered = int(rng.choice([0, 7, 300]))
    first, flips = int(rng.integers(unordered + 1)), rng.random(rng.choice([0, 5, 200])) < rng.random()
    seen = [first * k / unordered for k in range(unordered)] + [first, *(first + np.cumsum(flips))]
    rate, n = seen[-1] / (len(seen) - 1) if len(seen) > 1 else 0.5, np.arange(30_000)
    m = np.r_[seen, rate * n[len(seen) :]]
    gaps = np.ptp([(m + a) / (n + a + b) for a, b in priors], axis=0)
    stream = Stream(unordered, np.cumsum(np.r_[first, flips], dtype=float))
    assert stream.agreement(priors, tolerance) == max(n[gaps > tolerance], default=-1) + 1


def test_equally_strong_priors_agree_whatever_the_data():
    # The gap is (18 − 4) / (N + 20).
    for stream in (Stream(0, np.zeros(1)), Stream(10**12, np.array([3e11]))):
        assert stream.agreement([(4, 16), (18, 2)], 0.05) == 260
        assert stream.agreement([(4, 16), (4, 16)], 0.05) == 0


def test_loss_on_a_test_set():
    smoothing = Smoothing(np.array([3, 1, 0]), np.array([1, 0, 1]))
    assert smoothing.loss([0, 1]) == pytest.approx([math.inf, -math.log2(4 / 7 * 1 / 7) / 2])
    assert smoothing.surprises.tolist() == [2]


def test_loss_leaving_each_one_out():
    rolls = [0, 0, 0, 1, 3, 3]
    chances = [((rolls[:n] + rolls[n + 1 :]).count(x) + 0.5) / (5 + 2) for n, x in enumerate(rolls)]
    smoothing = Smoothing(np.bincount(rolls))
    assert smoothing.loss([0, 0.5]) == pytest.approx([math.inf, -np.log2(chances).mean()])
    assert smoothing.surprises.tolist() == [1]


def test_evidence_matches_simulation():
    counts = np.array([4, 0, 1])
    dice = np.random.default_rng(0).dirichlet([0.7] * 3, 400_000)
    assert np.exp(Smoothing(counts).log_evidence(0.7)) == pytest.approx(
        (dice**counts).prod(1).mean(), rel=0.01
    )


@pytest.mark.parametrize("seed", range(40))
def test_the_best_alpha_tops_the_closed_form(seed):
    rng = np.random.default_rng(seed)
    faces, n = int(rng.integers(2, 27)), int(rng.integers(2, 80))
    counts = rng.multinomial(n, rng.dirichlet(np.full(faces, 10 ** rng.uniform(-1.5, 2))))
    alpha = np.geomspace(1e-4, 1e4, 8001)
    each = gammaln(counts[:, None] + alpha) - gammaln(alpha)
    evidence = gammaln(faces * alpha) - gammaln(n + faces * alpha) + each.sum(axis=0)
    assert Smoothing(counts).log_evidence(alpha) == pytest.approx(evidence, abs=1e-7)
    best = np.clip(Smoothing(counts).best_alpha(), 1e-4, 1e4)
    assert np.interp(best, alpha, evidence) == pytest.approx(evidence.max(), abs=1e-4)


@pytest.mark.parametrize(
    ("counts", "best"), [([0, 0], None), ([1, 0], None), ([5, 0], 0), ([5, 5], math.inf), ([3, 1], math.inf)]
)
def test_evidence_without_a_peak(counts, best):
    assert Smoothing(np.array(counts)).best_alpha() == best


def test_the_best_alpha_of_huge_counts():
    # Where Beta(α, α) has the variance that is left once sampling is allowed for.
    n, excess = 2 * 10**12, 10**7
    variance = (excess / n) ** 2 - 0.25 / n
    found = Smoothing(np.array([10**12 + excess, 10**12 - excess])).best_alpha()
    assert found == pytest.approx(1 / (8 * variance), rel=0.01)
