"""Click to paint on each page's main action, beside st.plotly_chart and beside a rerun that only changes text.

The baseline has no other controls, and is sent only the frame that it shows; the stage is sent the whole film.
"""

from pages.widgets.session import TITLES
from tests.benchmarks.client import warm_server
from tests.benchmarks.screen import Screen, baseline_server, browser, take_turns
from tests.benchmarks.timing import print_table, ratio
from tests.benchmarks.views import MAIN_ACTIONS


def rows(ours, theirs, floor, clicks):
    floor.open_baseline()
    for page, (label, _) in MAIN_ACTIONS.items():
        ours.open(page)
        theirs.open_baseline(f"page={page}")
        (stage, blank), (plotly, their_blank), (text, _) = take_turns(
            clicks, (ours, label), (theirs, label), (floor, "Count")
        )
        times = (f"{ms:.0f}" for ms in (stage, plotly, text))
        yield f"{TITLES[page]}: {label}", *times, ratio(plotly, stage), ratio(stage, text), blank, their_blank


def run(quick):
    clicks = 3 if quick else 7
    with (
        warm_server() as app,
        baseline_server() as plain,
        baseline_server(tuned=True) as tuned,
        browser() as chrome,
    ):
        print_table(
            f"Click to paint (median of {clicks} clicks)",
            [
                *("Action", "Stage, ms", "st.plotly_chart, ms", "Text only, ms"),
                *("Sooner than st.plotly_chart", "÷ text only", "Blank frames", "Theirs"),
            ],
            rows(*(Screen(chrome, server) for server in (app, plain, tuned)), clicks),
        )
