"""The whole app, controls and all, with st.plotly_chart in place of the stage. It shows one frame of a film."""

import streamlit as st

from pages.widgets import assets, chain, shell, stage
from pages.widgets.session import TITLES
from tests.benchmarks.baseline import draw


def show(board, *_, **__):
    with st.container(key="answer"):
        draw(board, None)


def main():
    shell.run()


stage.show, chain.encode = show, lambda board: board
app = st.App(main, routes=assets.routes(TITLES))
