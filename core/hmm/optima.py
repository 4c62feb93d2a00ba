"""EM finds a local optimum, so run it from many starts and see which they reach."""

from collections.abc import Collection, Iterable, Sequence

from core.hmm.em import MAX_ITER, TOL, Progress, fit
from core.hmm.model import HMM
from core.hmm.prior import FLAT, Prior
from core.hmm.sequences import Data, Sequences
from core.hmm.trace import Trace

# In nats: far more than the stopping rule leaves to gain, far less than matters.
SAME_OPTIMUM = 0.01


def restarts(
    starts: Iterable[HMM],
    x: Data,
    prior: Prior = FLAT,
    max_iter: int = MAX_ITER,
    tol: float | None = TOL,
    frozen: Collection[str] = (),
    progress: Progress | None = None,
) -> list[Trace]:
    """One fit for each start, in order. `progress(fits_done)` returns True to stop with those finished."""
    data = Sequences.of(x)
    traces = []
    for start in starts:
        traces.append(fit(start, data, prior, max_iter, tol, frozen))
        if progress is not None and progress(len(traces)):
            break
    return traces


def group_optima(traces: Sequence[Trace]) -> list[list[int]]:
    """Indices of the runs, grouped by the objective they reached; groups and members best first.

    Mirror images, which differ only in the names of their states, fall in one group.
    """
    reached = [trace.objective[-1] for trace in traces]
    groups: list[list[int]] = []
    for run in sorted(range(len(traces)), key=lambda run: -reached[run]):
        if groups and reached[run] >= reached[groups[-1][0]] - SAME_OPTIMUM:
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups
