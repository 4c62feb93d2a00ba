"""What each page opens with, its presets, and the derivation behind each view."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from core.scenes.base import Scene
from core.scenes.hmm import HmmScene
from core.scenes.hmm_presets import hmm_presets
from core.scenes.priors import PriorsScene
from core.scenes.priors_presets import PRIORS_PRESETS
from core.scenes.tally import CoinScene, DiceScene
from core.scenes.tally_presets import COIN_PRESETS, DICE_PRESETS, Preset

S = TypeVar("S", bound=Scene)

PRESETS: dict[type[Scene], Callable[[], Mapping[str, Preset[Any]]]] = {
    CoinScene: lambda: COIN_PRESETS,
    DiceScene: lambda: DICE_PRESETS,
    PriorsScene: lambda: PRIORS_PRESETS,
    HmmScene: hmm_presets,
}


def first_scene(kind: type[S]) -> S:
    """A page opens on its first preset."""
    return next(iter(PRESETS[kind]().values())).scene


@cache
def derivation(page: str, view: str) -> str:
    """Markdown: the section named after the view, in the page's file."""
    document = (Path(__file__).with_name("derivations") / f"{page}.md").read_text("utf-8")
    return f"\n{document}".split(f"\n# {view}\n")[1].split("\n# ")[0].strip()
