"""Many runs of EM: from different starts, and with different numbers of states."""

from dataclasses import dataclass

import numpy as np

from core.checks import Floats
from core.hmm import (
    HMM,
    Prior,
    Sequences,
    Trace,
    bic,
    data_start,
    fit,
    group_optima,
    held_out,
    random_start,
    split,
)
from core.limits import MAX_STATES
from core.scenes.hmm import Setup
from core.scenes.learning import MAX_WORK, iteration_cap, pass_cost
from core.scenes.model import Model
from core.scenes.progress import Report, silent
from core.scenes.record import Record

STARTS_PER_SIZE = 3
# Model choice turns on whole nats, so these fits may stop well before a replayed one would.
SIZE_TOLERANCE = 0.01
SIZE_ITERATIONS = 150


@dataclass(frozen=True)
class Restarts:
    # The objective along each run.
    curves: list[Floats]
    finished: list[bool]
    groups: list[list[int]]


@dataclass(frozen=True)
class Size:
    states: int
    bic: float
    held_out: float


def seeded_start(record: Record, setup: Setup, seed: int) -> Model:
    """Frozen parts keep the set-up's values, so that every run climbs the same objective."""
    like = setup.start
    start = Model.of(random_start(like.hmm, record.sequences, like.n_states, np.random.default_rng(seed)))
    return start.but(**{part: getattr(like, part) for part in setup.frozen})


def try_starts(record: Record, setup: Setup, count: int, report: Report = silent) -> Restarts:
    cap = iteration_cap(setup, len(record), count)
    traces = []
    for done in range(count):

        def progress(_: int, done: int = done) -> bool:
            return report(done / count, f"Start {done + 1} of {count}")

        start = seeded_start(record, setup, done + 1)
        traces.append(
            fit(start.hmm, record.sequences, setup.prior, cap, frozen=setup.frozen, progress=progress)
        )
        if progress(0):
            break
    finished = [trace.stop_reason not in ("max_iter", "stopped") for trace in traces]
    return Restarts([trace.objective for trace in traces], finished, group_optima(traces))


def try_sizes(record: Record, like: Model, prior: Prior, report: Report = silent) -> list[Size]:
    """The best of a few starts for each number of states: on all the data, and on its first three quarters."""
    data, largest = record.sequences, min(max(like.n_states + 2, 4), MAX_STATES)
    if len(data.observed) < 8:
        return []
    fits = 2 * STARTS_PER_SIZE * largest
    cap = max(5, min(SIZE_ITERATIONS, int(MAX_WORK / fits / pass_cost(len(data), largest))))

    def stop(states: int) -> bool:
        return report((states - 1) / largest, f"Trying {states} of {largest} states")

    def best(x: Sequences, states: int) -> Trace:
        rng = np.random.default_rng(states)
        starts: list[HMM] = [data_start(like.hmm, x, states)]
        starts += [
            random_start(like.hmm, x, states, rng) for _ in range(STARTS_PER_SIZE - 1 if states > 1 else 0)
        ]
        traces = [
            fit(start, x, prior, cap, SIZE_TOLERANCE, progress=lambda _: stop(states)) for start in starts
        ]
        # A collapsed variance wins on likelihood without being a model of anything.
        return max(traces, key=lambda trace: (trace.stop_reason != "variance_floor", trace.objective[-1]))

    sizes = []
    for states in range(1, largest + 1):
        whole, trained = best(data, states), best(split(data)[0], states)
        if stop(states):
            break
        score = bic(whole.models[-1], whole.log_likelihood[-1], len(data.observed))
        sizes.append(Size(states, score, held_out(trained.models[-1], data)))
    return sizes
