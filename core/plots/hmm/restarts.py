"""EM, Restarts: many starts grouped by where they end, and how many states the data support."""

import numpy as np

from core.plots import digits, style
from core.plots.board import Board, Chart, Panel
from core.plots.hmm.climb import tick_room
from core.plots.markup import heading, note, pick, sentence, strong, table, tint
from core.scenes.hmm import HmmScene
from core.scenes.searching import Restarts, Size

POINTS = 60


def _curves(found: Restarts, name: str, role: str) -> Chart:
    """On a log axis, since the early iterations decide where a run ends."""
    longest = max(len(curve) for curve in found.curves) - 1
    ends = [found.curves[group[0]][-1] for group in found.groups]
    seconds = [curve[1] for curve in found.curves]
    span = style.padded([*ends, np.quantile(seconds, 0.3, method="lower")], 0.1, 0.08)
    traces = []
    for rank, group in reversed(list(enumerate(found.groups))):
        for run in group:
            curve = found.curves[run]
            t = np.unique(np.geomspace(1, len(curve) - 1, POINTS).round().astype(int))
            look: style.Spec = (
                {"width": 1.8, "percent": 70} if rank == 0 else {"width": 1.3, "percent": 60, "dash": "dot"}
            )
            hover = f"start {run + 1}: %{{y:.3f}}"
            traces.append(
                style.line(
                    t, curve[t], "muted" if rank else role, hover=hover, customdata=[run] * t.size, **look
                )
            )
    lengths, finals = [len(curve) - 1 for curve in found.curves], [curve[-1] for curve in found.curves]
    traces.append(style.dots(lengths, finals, "ink", size=5))
    y = style.axis("", span, grid=True)
    x = style.log_axis("iteration (log scale)", (1, 1.1 * max(longest, 2)))
    figure = style.layout(
        x, y, f"{name} from {digits.plural(len(found.curves), 'start')}", margin={"l": tick_room(y)}
    )
    return Chart("Restarts", f"The best ends at {digits.fixed(ends[0], 3)}.", traces, figure, pick="replay")


def _optima(found: Restarts, name: str, role: str) -> str:
    rows = []
    for rank, group in enumerate(found.groups):
        value = digits.fixed(found.curves[group[0]][-1], 3)
        buttons = [
            pick("replay", run, f"{run + 1}{'' if found.finished[run] else '…'}") for run in sorted(group)
        ]
        rows.append(
            [
                value if rank else strong(tint(role, value)),
                f"×{len(group)}",
                f'<div class="pc-picks">{"".join(buttons)}</div>',
            ]
        )
    unfinished = "A start marked … had not converged when it was cut off." * (not all(found.finished))
    return (
        heading("Where they end")
        + table([name, "runs", "choose a start to replay it"], rows)
        + note(unfinished)
    )


def _size_chart(sizes: list[Size], name: str, hint: str, scores: list[float], best: int) -> Chart:
    states, span = [size.states for size in sizes], style.padded(scores, 0.25, 0.3)
    words = [
        digits.fixed(score, 1) if len(sizes) <= 6 or at == best else "" for at, score in enumerate(scores)
    ]
    heights = np.clip(scores, *span)
    traces = [
        style.line(states, scores, "data", mode="lines+markers"),
        style.dots([states[best]], [heights[best]], "ink", symbol="circle-open", size=15),
        style.labels(
            states, heights + 0.06 * (span[1] - span[0]), words, place="top center", size=style.SMALL
        ),
    ]
    x = style.axis("number of states", (0.5, states[-1] + 0.5), dtick=1)
    figure = style.layout(x, style.hidden_axis(span), f"{name}: {hint}", margin={"l": 8, "b": 40})
    return Chart(name, f"It is best with {digits.plural(states[best], 'state')}.", traces, figure)


def _size_panels(sizes: list[Size]) -> tuple[dict[str, Panel], str]:
    if not sizes:
        return {
            "bic": note("Comparing numbers of states needs at least 8 observations, and time to finish.")
        }, ""
    bics, tests = [size.bic for size in sizes], [size.held_out for size in sizes]
    by_bic, by_test = int(np.argmin(bics)), int(np.argmax(tests))
    panels: dict[str, Panel] = {"bic": _size_chart(sizes, "BIC", "lower is better", bics, by_bic)}
    words = f"BIC prefers {digits.plural(sizes[by_bic].states, 'state')}"
    if np.isneginf(tests).all():
        panels["held"] = note(
            "Every fit gives the held-out quarter no chance at all. Pseudo-counts would mend that."
        )
        return panels, words + "."
    panels["held"] = _size_chart(sizes, "Held-out ln p", "the last quarter, higher is better", tests, by_test)
    return panels, f"{words}; the held-out data prefer {sizes[by_test].states}."


def restarts_view(scene: HmmScene, found: Restarts, sizes: list[Size]) -> Board:
    flat = all((alpha == 1).all() for alpha in scene.setup.alphas.values())
    name, role = ("ln p(X)", "data") if flat else ("ln p(X) + ln p(θ)", "posterior")
    panels, verdict = _size_panels(sizes)
    words = (
        f"{len(found.groups[0])} of {len(found.curves)} starts reach the best value found; "
        f"mirror images count as one. {verdict}"
    )
    return Board(
        {"curves optima": "minmax(0, 3fr)", "bic held": "minmax(0, 2fr)", "words words": "auto"},
        "minmax(0, 1.15fr) minmax(0, 1fr)",
        {
            **panels,
            "curves": _curves(found, name, role),
            "optima": _optima(found, name, role),
            "words": sentence(words),
        },
    )
