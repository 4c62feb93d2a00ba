"""What EM promises: it climbs, it stops for the right reason, and it leaves alone what it should."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.hmm import HMM, Categorical, Gaussian, Poisson, Prior, between, fit, q_terms
from tests.hmm.cases import CASINO, CONES, EVEN, FAMILIES, ICE_CREAM, nasty, ordinary


def restless(B, stop=0.1):
    return HMM([0.5, 0.5], np.full((2, 2), (1 - stop) / 2), Categorical(B), [stop] * 2 if stop else None)


def test_the_objective_never_falls():
    for seed in range(200):
        rng = np.random.default_rng(seed)
        model, x = nasty(rng)
        if model.log_likelihood(x) == -np.inf:
            continue
        prior = Prior(*rng.choice([1, 1.5, 6], 3), stay=rng.choice([0, 5])) if seed % 2 else Prior()
        frozen = [part for part in ("pi", "A", "emission") if rng.random() < 0.2]
        trace = fit(model, x, prior, max_iter=25, tol=None, frozen=frozen)
        assert (trace.objective[1:] >= trace.objective[:-1] - 1e-7).all(), seed
        assert np.isfinite([trace.objective[1:], trace.q_before, trace.q_after, trace.entropy[1:]]).all(), (
            seed
        )
        assert seed % 2 or (trace.q_after >= trace.q_before - 1e-7).all(), seed


@pytest.mark.parametrize("family", FAMILIES)
def test_the_lower_bound_touches_at_the_old_model_and_peaks_at_the_new(family):
    rng = np.random.default_rng(3)
    model = ordinary(family, 2, rng, stop=True)
    x = [model.sample(8, rng)[0] for _ in range(30)]
    trace = fit(model, x, max_iter=1)
    line = [between(*trace.models, s) for s in (0, 0.5, 0.99, 1, 1.01)]
    bound = np.array([q_terms(theta, trace.counts[0]).sum() + trace.entropy[0] for theta in line])
    slack = [theta.log_likelihood(x) for theta in line] - bound
    assert bound.argmax() == 3
    assert slack[0] == pytest.approx(0, abs=1e-9)
    assert (slack[1:] > 0).all()
    far = between(*trace.models, 1e3)
    assert min(far.pi.min(), far.A.min()) >= 0
    assert far.exits.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("start", "optimum"),
    [
        (restless([[0.3, 0.3, 0.4], [0.4, 0.3, 0.3]], stop=0), -31.56),
        (restless([[0.3, 0.3, 0.4], [0.4, 0.3, 0.3]]), -35.333),
        (restless([[0.3, 0.3, 0.4], [0.3, 0.4, 0.3]]), -38.012),
        (restless([[0.3, 0.3, 0.4], [0.30001, 0.3, 0.39999]]), -38.012),
    ],
)
def test_plateaus_are_crossed(start, optimum):
    trace = fit(start, CONES)
    assert trace.stop_reason == "converged"
    assert trace.log_likelihood[-1] == pytest.approx(optimum, abs=1e-3)


def test_a_tiny_probability_is_given_time_to_recover():
    start = HMM([1, 1e-200], np.eye(2), Categorical([[0.5, 0.5], [0.9, 0.1]]))
    assert fit(start, [0] * 20, frozen=["emission"]).models[-1].pi[1] == pytest.approx(1)


def test_a_long_sequence_converges_as_soon_as_a_short_one():
    model = HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], Poisson([3, 9]))
    trace = fit(model, model.sample(10**6, np.random.default_rng(0))[0], max_iter=40)
    assert trace.stop_reason == "converged"
    assert_allclose(trace.models[-1].A, model.A, atol=0.003)


def test_identical_states_are_named():
    trace = fit(restless([[0.3, 0.4, 0.3]] * 2), CONES)
    assert trace.stop_reason == "identical_states"
    assert_allclose(trace.models[-1].posterior(CONES).gamma, 0.5)
    assert fit(HMM([1], [[1]], Poisson([1])), CONES).stop_reason == "converged"


def test_states_that_emit_alike_but_lead_elsewhere_are_not_identical():
    cycle = HMM([1, 0, 0], np.roll(np.eye(3), 1, axis=1), Categorical([[1, 0], [1, 0], [0, 1]]))
    assert fit(cycle, [0, 0, 1] * 5).stop_reason == "converged"


def test_caps_and_interruptions():
    assert fit(ICE_CREAM, CONES, max_iter=2).stop_reason == "max_iter"
    assert fit(ICE_CREAM, CONES, max_iter=90, tol=None).n_iterations == 90
    assert fit(ICE_CREAM, CONES, max_iter=0).terms_after.shape == (0, 3)
    calls = []
    trace = fit(ICE_CREAM, CONES, progress=lambda done: calls.append(done) or done == 3)
    assert (trace.stop_reason, calls, len(trace.counts)) == ("stopped", [1, 2, 3], 4)


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_a_variance_collapses_onto_a_floor_in_the_units_of_the_data(unit):
    x = np.array([0, 1, 2, 3, 2, 1, 50, 0, 1]) * unit
    trace = fit(HMM([0.5, 0.5], EVEN, Gaussian([0, 45 * unit], [unit**2] * 2)), x)
    assert trace.stop_reason == "variance_floor"
    assert trace.models[-1].emission.var[1] / unit**2 == pytest.approx(1e-6)


def test_a_variance_that_starts_under_the_floor_is_not_lifted():
    trace = fit(HMM([0.5, 0.5], EVEN, Gaussian([0, 50], [1, 1e-20])), [0, 1, 2, 50, 1])
    assert np.diff(trace.objective).min() > -1e-10


@pytest.mark.parametrize("start", [Gaussian([0, 1e9], [1, 1]), Gaussian([-1e8, 1.1e9], [1e14, 1e14])])
def test_variances_survive_a_large_offset(start):
    x = np.random.default_rng(0).normal(size=(2, 50)) + np.array([[0], [1e9]])
    learnt = fit(HMM([0.5, 0.5], EVEN, start), x.ravel(), max_iter=1).models[1].emission
    assert_allclose(learnt.var, x.var(axis=1), rtol=1e-9)


@pytest.mark.parametrize(
    "emission", [Categorical([[1, 0], [0.3, 0.7]]), Gaussian([0, 7], [1, 2]), Poisson([1, 7])]
)
def test_what_was_never_counted_is_kept(emission):
    start = HMM([1, 0], [[1, 0], [0.3, 0.7]], emission)
    for x in [0, 0, 0], [np.nan] * 3:
        end = fit(start, x).models[-1]
        assert_array_equal(end.A, start.A)
        assert end.emission.distance(emission)[1, 1] == 0


@pytest.mark.parametrize("part", ["pi", "A", "emission"])
def test_only_the_frozen_part_holds_still(part):
    end = fit(ICE_CREAM, CONES, frozen=[part], max_iter=3).models[-1]
    assert [name for name, table in end.tables.items() if (table == ICE_CREAM.tables[name]).all()] == [part]


def test_zeros_under_a_prior():
    start = HMM([1, 0], CASINO.A, CASINO.emission)
    x = CASINO.sample(100, np.random.default_rng(0))[0]
    free, frozen = fit(start, x, Prior(pi=2, A=2)), fit(start, x, Prior(pi=2, A=2), frozen=["pi"])
    assert free.objective[0] == -np.inf
    assert free.n_iterations > 10
    assert np.isfinite([*free.objective[1:], *frozen.objective]).all()
    assert free.stop_reason == frozen.stop_reason == "converged"


def test_stopping_shares_a_dirichlet_with_the_row_of_a():
    prior, trace = Prior(A=3, stay=2), fit(ICE_CREAM, CONES, Prior(A=3, stay=2), max_iter=1)
    counts = trace.counts[0]
    weights = np.append(counts.transitions[0], counts.stops[0]) + np.array([4, 2, 2])
    assert_allclose(trace.models[1].exits[0], weights / weights.sum())
    assert prior.log_density(ICE_CREAM) == pytest.approx(2 * (4 * np.log(0.8) + 4 * np.log(0.1)))
    assert trace.objective[0] == pytest.approx(trace.log_likelihood[0] + prior.log_density(ICE_CREAM))
    assert Prior().log_density(ICE_CREAM) == 0


def test_fits_in_threads_do_not_disturb_each_other():
    data = [CASINO.sample(20_000, np.random.default_rng(seed))[0] for seed in range(4)]

    def curve(x):
        return fit(CASINO, x, max_iter=10).objective

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(curve, data)), list(map(curve, data)))
