"""hmmlearn and published figures as oracles."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx  # noqa: PT013

from core.hmm import HMM, Categorical, Poisson, Prior, expected_counts, fit
from tests.hmm.cases import CONES, EARTHQUAKES, FAMILIES, ICE_CREAM, ordinary
from tests.hmm.peers import to_hmmlearn


@pytest.mark.parametrize("family", FAMILIES)
def test_hmmlearn_agrees(family):
    rng, lengths = np.random.default_rng(0), [5000, 300, 2]
    truth, start = ordinary(family, 3, rng), ordinary(family, 3, rng)
    x = [truth.sample(n, rng)[0] for n in lengths]
    column = np.concatenate(x)[:, None]
    peer = to_hmmlearn(start, 8, implementation="log").fit(column, lengths)
    trace = fit(start, x, max_iter=8, tol=None)
    model = trace.models[-1]
    assert_allclose(trace.log_likelihood[:-1], list(peer.monitor_.history), rtol=1e-10)
    assert_allclose(model.A, peer.transmat_, rtol=1e-6)
    assert_allclose(model.posterior(x).gamma, peer.predict_proba(column, lengths), atol=1e-7)
    assert model.viterbi(x)[1] == approx(peer.decode(column, lengths)[0])


def test_hmmlearn_agrees_under_a_prior():
    rng = np.random.default_rng(0)
    start = ordinary("categorical", 3, rng)
    x, B = start.sample(50, rng)[0], rng.uniform(1, 5, (3, 4))
    alphas = {"startprob_prior": 2, "transmat_prior": 3 + 4 * np.eye(3), "emissionprob_prior": B}
    peer = to_hmmlearn(start, 4, **alphas).fit(x[:, None])
    model = fit(start, x, Prior(pi=2, A=3, B=B, stay=4), max_iter=4, tol=None).models[-1]
    assert_allclose(model.pi, peer.startprob_)
    assert_allclose(model.A, peer.transmat_)
    assert_allclose(model.emission.B, peer.emissionprob_)


def test_eisners_ice_cream():
    assert ICE_CREAM.posterior(CONES).gamma[0, 1] == approx(0.871, abs=5e-4)
    assert ICE_CREAM.posterior([0, *CONES[1:]]).gamma[0, 1] == approx(0.491, abs=5e-4)
    counts = expected_counts(ICE_CREAM, CONES)
    assert (counts.emissions[0, 0], counts.occupancy[0]) == approx((9.931, 14.679), abs=5e-4)
    assert fit(ICE_CREAM, CONES).models[1].emission.B[0, 0] == approx(0.6765, abs=5e-5)


def test_earthquakes_where_q_falls_between_iterations():
    trace = fit(HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], Poisson([10, 30])), EARTHQUAKES)
    assert_allclose(trace.log_likelihood[1:3], [-343.76, -343.14], atol=5e-3)
    assert_allclose(trace.q_before[:2], [-422.48, -358.59], atol=5e-3)
    assert_allclose(trace.q_after[:2], [-355.43, -358.17], atol=5e-3)


def test_stamps_viterbi_path_is_not_the_per_step_best():
    model = HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], Categorical([[0.1, 0.4, 0.5], [0.7, 0.2, 0.1]]))
    assert_array_equal(model.viterbi([0, 1, 0, 2])[0], [1, 1, 1, 0])
    assert_array_equal(model.posterior([0, 1, 0, 2]).gamma.argmax(axis=1), [1, 0, 1, 0])
