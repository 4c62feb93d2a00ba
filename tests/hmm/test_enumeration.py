"""Inference and Q against a list of every path."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.hmm import expected_counts, fit, q_terms
from tests.hmm.cases import FAMILIES, ordinary
from tests.hmm.oracles import enumerate_paths, joined, logs


@pytest.fixture(params=list(product(FAMILIES, (1, 2, 3), (False, True), ([6], [4, 1, 3]))), ids=str)
def case(request):
    family, K, stop, lengths = request.param
    rng = np.random.default_rng(request.param_index)
    model = ordinary(family, K, rng, stop)
    x = [model.sample(n, rng)[0].astype(float) for n in lengths]
    x[0][rng.integers(4)] = np.nan
    return model, x, [enumerate_paths(model, part) for part in x]


def test_posterior(case):
    model, x, listed = case
    posterior = model.posterior(x)
    total = sum(part.log_likelihood for part in listed)
    assert_allclose([model.log_likelihood(x), posterior.log_likelihood], total)
    assert_allclose(posterior.gamma, joined(listed, "gamma"))
    assert_allclose(posterior.xi, joined(listed, "xi"))
    assert_allclose([posterior.xi_at(n) for n in range(1, len(posterior.gamma))], joined(listed, "xi"))
    assert_allclose(model.emission.log_prob(x), logs(model, np.concatenate(x))[3])


def test_filtering_and_prediction_ignore_the_ending(case):
    model, x, _ = case
    prefixes = [part[: n + 1] for part in x for n in range(len(part))]
    posterior = model.posterior(x)
    assert_allclose(posterior.filtered, [enumerate_paths(model, p, ends=False).gamma[-1] for p in prefixes])
    assert_allclose(posterior.next_state, enumerate_paths(model, [*x[-1], np.nan], ends=False).gamma[-1])


def test_viterbi(case):
    model, x, listed = case
    path, log_joint = model.viterbi(x)
    best = sum(part.joint.max() for part in listed)
    assert_allclose([log_joint, model.log_joint_terms(x, [path]).sum()], best)
    assert_allclose(model.log_joint_terms(x[0], listed[0].paths), listed[0].terms)


def test_13_12_equals_13_17_and_the_gap_to_the_likelihood_is_the_entropy(case):
    model, x, listed = case
    trace = fit(model, x, max_iter=1)
    for theta, recorded in zip(trace.models, (trace.terms_before, trace.terms_after), strict=True):
        by_paths = sum(
            old.weight @ enumerate_paths(theta, part).terms for old, part in zip(listed, x, strict=True)
        )
        assert_allclose(q_terms(theta, expected_counts(model, x)), by_paths, atol=1e-9)
        assert_allclose(recorded[0], by_paths, atol=1e-9)
    entropy = sum(part.entropy for part in listed)
    assert_allclose(trace.entropy[0], entropy, atol=1e-9)
    assert_allclose(trace.q_before[0] + entropy, trace.log_likelihood[0])
