from fractions import Fraction
from itertools import product
from math import comb, factorial, log

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx  # noqa: PT013
from scipy import stats

from core import Beta, InputError

SHAPES = (0.3, 1, 1.001, 2.5, 40, 1000, 1e6)


@pytest.mark.parametrize(("a", "b"), list(product(SHAPES, SHAPES)))
def test_agrees_with_scipy(a, b):
    ours, theirs = Beta(a, b), stats.beta(a, b)
    mu = theirs.ppf([0.05, 0.3, 0.5, 0.9])
    assert (ours.mean, ours.var) == approx(theirs.stats())
    assert_allclose(ours.pdf(mu), theirs.pdf(mu), rtol=1e-6)
    assert_allclose([ours.cdf(mu), ours.sf(mu)], [theirs.cdf(mu), theirs.sf(mu)])


@pytest.mark.parametrize(("a", "b"), list(product(SHAPES[:6], SHAPES[:6])))
def test_the_densest_region_has_its_mass_and_is_no_longer_than_the_central_one(a, b):
    belief = Beta(a, b)
    region, (low, high) = belief.hdi(0.9), belief.interval(0.9)
    assert sum(np.diff(stats.beta.cdf(part, a, b))[0] for part in region) == approx(0.9, abs=1e-7)
    assert sum(end - start for start, end in region) <= high - low + 1e-12
    assert len(region) == (2 if a < 1 and b < 1 else 1)


def test_the_ends_of_the_densest_region_are_level():
    [ends] = Beta(3, 12).hdi(0.8)
    assert stats.beta.pdf(ends[0], 3, 12) == approx(stats.beta.pdf(ends[1], 3, 12))


@pytest.mark.parametrize("b", [1e9, 3e11, 1e12])
def test_quantiles_hold_where_scipys_inverse_is_wrong(b):
    # For such a b, b·μ is Gamma(a) to many digits.
    assert_allclose(np.array(Beta(1000, b).interval(0.95)) * b, stats.gamma.interval(0.95, 1000), rtol=1e-5)


def test_a_deep_u_keeps_both_of_its_ends():
    (left_start, left_end), (right_start, right_end) = Beta(0.001, 0.002).hdi(0.95)
    assert (left_start, right_end) == (0, 1)
    assert left_end < 1e-9
    assert right_start > 1 - 1e-9


def test_a_trillion_flips_give_a_normal_curve():
    belief = Beta(7e11, 3e11)
    spread, z = belief.var**0.5, np.linspace(-3, 3, 13)
    assert_allclose(belief.pdf(0.7 + z * spread) * spread, stats.norm.pdf(z), rtol=1e-4)


@pytest.mark.parametrize(
    ("a", "b", "mode"),
    [(3, 2, 2 / 3), (4, 1, 1), (1, 4, 0), (0.5, 3, 0), (1, 0.5, 1), (1, 1, None), (0.1, 0.9, None)],
)
def test_mode(a, b, mode):
    assert Beta(a, b).mode == (mode if mode is None else approx(mode))


def test_evidence_is_the_product_of_the_predictions():
    exact = Fraction(factorial(140) * factorial(110), factorial(251))
    assert Beta(1, 1).log_evidence(140, 110) == approx(log(exact.numerator) - log(exact.denominator))
    assert sum(comb(9, m) * np.exp(Beta(0.3, 4).log_evidence(m, 9 - m)) for m in range(10)) == approx(1)


def test_laplaces_tail_keeps_its_digits():
    assert Beta(1, 1).update(241945, 251527).between(0.5, 1) == approx(1.15e-42, rel=5e-3, abs=0)


def test_there_is_no_density_outside_the_unit_interval():
    assert list(Beta(0.5, 1).pdf([-0.1, 0, 1.1])) == [0, np.inf, 0]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: Beta(-1, 1), "greater than 0, not -1"),
        (lambda: Beta(1, np.nan), "finite"),
        (lambda: Beta("x", 1), "must be a number"),
        (lambda: Beta(1, 1).update(-1, 0), "negative"),
        (lambda: Beta(1, 1).interval(95), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()
