"""Flips in a full hall, and beside the largest fit: from sending the click to the end of the answer."""

import asyncio
import time
from contextlib import AsyncExitStack

import numpy as np

from core.limits import MAX_STATES, MAX_STEPS
from core.scenes.catalogue import first_scene
from core.scenes.hmm import HmmScene
from core.scenes.tally import CoinScene
from tests.benchmarks.client import megabytes, visit, warm_server
from tests.benchmarks.timing import print_table, ratio

PAUSE = 2.0


async def flip(user, first, pause, until):
    """Clicks are due at fixed times. One held up by the answer before it counts that wait too."""
    waits = []
    for due in np.arange(first, until, pause):
        late = time.perf_counter() - due
        await asyncio.sleep(-late)
        waits.append(await user.click("Flip") + max(late, 0))
    return waits


async def hall(server, size, seconds, pause=PAUSE, meanwhile=None):
    """Each flip's wait, the errors shown and the server's peak memory."""
    async with AsyncExitStack() as stack:
        users = [await stack.enter_async_context(visit(server)) for _ in range(size)]
        for seed, user in enumerate(users):
            # Flips of their own, so that nobody is served from another's cache.
            await user.open("coin", first_scene(CoinScene).but(seed=seed))
        other = meanwhile and await stack.enter_async_context(visit(server))
        job = meanwhile and asyncio.create_task(meanwhile(other))
        now = time.perf_counter()
        firsts = now + np.random.default_rng(0).uniform(0, pause, size)
        flips = asyncio.gather(
            *(flip(u, at, pause, now + seconds) for u, at in zip(users, firsts, strict=True))
        )
        peak = 0
        while not flips.done():
            peak = max(peak, megabytes(server))
            await asyncio.sleep(0.05)
        if job:
            assert not job.done(), f"The fit ended before the flips did: {job.exception() or other.errors}"
            job.cancel()
        return np.concatenate(flips.result()), sum(len(user.errors) for user in users), peak


async def largest_fit(user):
    scene = first_scene(HmmScene).but(length=20).with_shape("numbers", MAX_STATES, 6)
    await user.open("hmm", scene.but(length=MAX_STEPS))
    await user.click("Generate")
    await user.open("em")


def rows(server, seconds):
    asyncio.run(hall(server, 1, 0.5, 0.1))
    lone = None
    for name, size, how in (
        ("1 user", 1, {"seconds": seconds / 3, "pause": 0.2}),
        ("30 users", 30, {"seconds": seconds / 2}),
        ("100 users", 100, {"seconds": seconds}),
        ("30 users, beside the largest fit", 30, {"seconds": seconds, "meanwhile": largest_fit}),
    ):
        waits, errors, peak = asyncio.run(hall(server, size, **how))
        median, p95 = np.percentile(1000 * waits, [50, 95])
        lone = lone or median
        yield name, len(waits), f"{median:.0f}", f"{p95:.0f}", ratio(p95, lone), errors, f"{peak:.0f}"


def run(quick):
    with warm_server() as server:
        print_table(
            f"A flip every {PAUSE:g} s from each user (the largest fit: {MAX_STEPS:,} steps, {MAX_STATES} states)",
            ["Load", "Flips", "Median, ms", "p95, ms", "p95 ÷ lone median", "Errors", "Server’s peak, MB"],
            rows(server, 6 if quick else 16),
        )
