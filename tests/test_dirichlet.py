import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from core import Dirichlet, InputError, density
from core.estimates import posterior_mode


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    faces = rng.integers(2, 21)
    alpha, counts, mu = (
        10 ** rng.uniform(-2, 3, faces),
        rng.integers(0, 300, faces),
        rng.dirichlet([2] * faces),
    )
    assert density.log_dirichlet(mu, alpha) == pytest.approx(stats.dirichlet.logpdf(mu, alpha))
    assert density.log_multinomial(mu, counts) == pytest.approx(
        stats.multinomial.logpmf(counts, counts.sum(), mu)
    )
    expected = stats.dirichlet_multinomial.logpmf(counts, alpha, counts.sum())
    assert density.log_predictive(counts, alpha) == pytest.approx(expected)
    assert Dirichlet(alpha).marginal(1).var == pytest.approx(stats.dirichlet.var(alpha)[1])


def test_evidence_is_the_product_of_the_predictions():
    belief, total = Dirichlet([0.5, 2, 1]), 0.0
    for face in (0, 2, 2, 1, 2):
        total += np.log(belief.mean[face])
        belief = belief.update(np.eye(3)[face])
    assert Dirichlet([0.5, 2, 1]).log_evidence([1, 1, 3]) == pytest.approx(total)


def test_the_bayes_factor_keeps_its_digits_after_a_trillion_flips():
    # By Stirling's formula, an exactly even split of N flips gives √(π / 2N) under a flat prior.
    factor = density.log_bayes_factor([5e11, 5e11], [1, 1], [0.5, 0.5])
    assert factor == pytest.approx(0.5 * np.log(np.pi / 2e12), abs=1e-8)


def test_the_mode_exists_only_where_the_density_has_one_top():
    assert_allclose(Dirichlet([4, 1, 2]).mode, [0.75, 0, 0.25])
    assert Dirichlet([1, 1, 1]).mode is None
    assert Dirichlet([5, 0.5, 2]).mode is None


def test_a_tiny_expected_count_is_not_rounded_away():
    assert_allclose(posterior_mode([1e-30, 3e-30], 1), [0.25, 0.75])


def test_density_on_the_edge():
    assert [Dirichlet([a, 2, 2]).pdf([0, 0.4, 0.6]) for a in (0.5, 1, 2)] == pytest.approx([np.inf, 5.76, 0])


def test_tiny_pseudo_counts_still_sample():
    draws = Dirichlet([0.001] * 3).sample(3000, np.random.default_rng(0))
    assert_allclose(draws.sum(axis=1), 1)
    assert_allclose(draws.mean(axis=0), 1 / 3, atol=0.03)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Dirichlet([1]), "two faces"),
        (lambda: Dirichlet([1, 0]), "greater than 0"),
        (lambda: Dirichlet([1, 1]).update([1, 2, 3]), "2 faces but 3 counts"),
        (lambda: Dirichlet([1, 1]).pdf([0.5, 0.6]), "sums to 1.1"),
        (lambda: Dirichlet([1, 1]).marginal(2), "no face 2"),
    ],
)
def test_bad_input_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
