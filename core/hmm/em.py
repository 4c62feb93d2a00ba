"""Expectation maximisation for hidden Markov models: the Baum-Welch algorithm (PRML 13.2.1)."""

from collections.abc import Callable, Collection

from core.checks import non_negative
from core.errors import InputError
from core.hmm.inference import Workspace
from core.hmm.model import HMM, PARTS
from core.hmm.prior import FLAT, Prior
from core.hmm.sequences import Data
from core.hmm.steps import expect, maximise
from core.hmm.stopping import has_converged, kind_of_fixed_point
from core.hmm.trace import StopReason, Trace
from core.hmm.values import whole_number

MAX_ITER = 500
TOL = 1e-4

Progress = Callable[[int], bool | None]


def fit(
    model: HMM,
    x: Data,
    prior: Prior = FLAT,
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    frozen: Collection[str] = (),
    progress: Progress | None = None,
) -> Trace:
    """Climb ln p(X | θ) + ln p(θ) from `model`, and keep a record of every iteration.

    EM stops when less than `tol` nats are left to gain; with `tol=None` it makes exactly `max_iter`
    iterations. The parts named in `frozen` ("pi", "A", "emission") keep their values.
    `progress(iterations_done)` is called after each iteration, and returns True to stop.
    """
    frozen = _checked(max_iter, tol, frozen)
    seen, alphas = model.emission.encode(x), prior.alphas(model)
    space = Workspace(seen, model.n_states)
    floor = 0.0 if "emission" in frozen else model.emission.floor(seen.sequences.observed)

    models, counts, objective = [], [], []
    reason: StopReason = "max_iter"
    for t in range(max_iter + 1):
        # E-step: count, in fractions, the starts, moves and emissions that θ expects.
        expected = expect(model, seen, space)
        models.append(model)
        counts.append(expected)
        objective.append(expected.log_likelihood + alphas.log_density(model, frozen))

        interrupted = t > 0 and progress is not None and progress(t)
        if t > 0 and tol is not None and has_converged(objective, models[-2], model, tol):
            reason = kind_of_fixed_point(model, floor)
            break
        if t == max_iter or interrupted:
            reason = "stopped" if interrupted else "max_iter"
            break

        # M-step: estimate θ from those counts as if they were real.
        model = maximise(model, expected, alphas, frozen, floor)

    return Trace.of(models, counts, objective, reason)


def _checked(max_iter: int, tol: float | None, frozen: Collection[str]) -> Collection[str]:
    whole_number(max_iter, "The number of iterations", 0)
    if tol is not None:
        non_negative(tol, "The tolerance", 0)
    parts = (frozen,) if isinstance(frozen, str) else tuple(frozen)
    for part in parts:
        if part not in PARTS:
            raise InputError(f"Only {', '.join(PARTS)} can be frozen, not {part}.")
    return parts
