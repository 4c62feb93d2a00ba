"""Timing and tables, shared by the benchmarks."""

import time


def race(*jobs, rounds=3, clock=time.perf_counter):
    """The best time in seconds of each job, and what each returned.

    The jobs take turns, so that a busy spell of the machine falls on all of them.
    """
    best, results = [float("inf")] * len(jobs), [None] * len(jobs)
    for _ in range(rounds):
        for i, job in enumerate(jobs):
            started = clock()
            results[i] = job()
            best[i] = min(best[i], clock() - started)
    return best, results


def ratio(theirs, ours):
    return f"{theirs / ours:.1f}×"


def print_table(title, header, rows):
    """A Markdown table. `rows` may be a generator: each row is printed as soon as it is ready."""
    print(f"\n### {title}\n")
    print(_line(header))
    print(_line(["---"] * len(header)))
    for row in rows:
        print(_line(row), flush=True)


def _line(cells):
    return "| " + " | ".join(map(str, cells)) + " |"
