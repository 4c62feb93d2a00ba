import numpy as np
import pytest
from scipy import stats

from core.risk import Experiment, where_prior_helps

MU = np.array([0, 0.003, 0.2, 0.5, 0.77, 1])


@pytest.mark.parametrize("n", [1, 10, 1000])
@pytest.mark.parametrize("alpha", [(1, 1), (2, 7.5), (1e6, 3), (2, 1, 4, 1.5)])
def test_the_sums_equal_the_closed_forms(n, alpha):
    risks, s, a, faces = Experiment(n, MU).risks(alpha), sum(alpha), alpha[0], len(alpha)
    for name, (added, total) in {"ML": (0, 0), "mean": (a, s), "MAP": (a - 1, s - faces)}.items():
        assert risks[name].bias == pytest.approx((added - total * MU) / (n + total), abs=1e-11)
        assert risks[name].variance == pytest.approx(
            n * MU * (1 - MU) / (n + total) ** 2, rel=1e-7, abs=1e-22
        )


def test_risk_and_coverage_match_a_simulated_die():
    n, alpha, truth = 12, np.array([3, 1.5, 2]), [0.7, 0.1, 0.2]
    m = np.random.default_rng(0).multinomial(n, truth, 200_000)[:, 0]
    experiment = Experiment(n, np.array([0.7]))
    for name, estimate in {"ML": m / n, "MAP": (m + 2) / (n + 3.5), "mean": (m + 3) / (n + 6.5)}.items():
        error = experiment.risks(alpha)[name].squared_error
        assert error == pytest.approx(np.mean((estimate - 0.7) ** 2), rel=0.015)
    below = stats.beta.cdf(0.7, m + 3, n - m + 3.5)
    assert experiment.coverage(alpha, 0.9) == pytest.approx(np.mean(abs(below - 0.5) <= 0.45), abs=0.004)


def test_coverage_averages_to_the_mass_over_the_prior():
    mu = stats.beta.ppf((np.arange(20_000) + 0.5) / 20_000, 2, 5)
    assert Experiment(15, mu).coverage((2, 5), 0.8).mean() == pytest.approx(0.8, abs=5e-4)


def test_no_interval_reaches_the_ends():
    assert Experiment(5, np.array([0.0, 1.0])).coverage((0.001, 0.001), 0.95).tolist() == [0, 0]


@pytest.mark.parametrize("alpha", [(0.5, 3), (3, 0.5), (2, 2, 0.9)])
def test_map_has_no_risk_if_some_data_leave_it_undefined(alpha):
    risks = Experiment(10, MU).risks(alpha)
    assert np.isnan(risks["MAP"].squared_error).all()
    assert np.isfinite(risks["mean"].squared_error).all()


@pytest.mark.parametrize(("n", "mean", "strength"), [(10, 0.5, 4), (1, 0.01, 0.1), (1000, 0.9, 1e5)])
def test_the_prior_helps_just_inside_its_range(n, mean, strength):
    low, high = where_prior_helps(n, mean, strength)
    mu = np.array([low * 0.999, low * 1.001, 1 - (1 - high) * 1.001, 1 - (1 - high) * 0.999])
    risks = Experiment(n, mu).risks([strength * mean, strength * (1 - mean)])
    assert (risks["mean"].squared_error < risks["ML"].squared_error).tolist() == [False, True, True, False]
