"""The views of the Coin and Dice pages."""

from collections.abc import Callable

from core.plots.board import Board
from core.plots.tally.coin_likelihood import coin_likelihood
from core.plots.tally.coin_posterior import coin_posterior
from core.plots.tally.dice_likelihood import dice_likelihood
from core.plots.tally.dice_posterior import dice_posterior
from core.plots.tally.evidence import evidence
from core.plots.tally.history import history
from core.plots.tally.prediction import prediction
from core.plots.tally.simplex import simplex
from core.scenes.tally import CoinScene, DiceScene

COIN_VIEWS: dict[str, Callable[[CoinScene], Board]] = {
    "Posterior": coin_posterior,
    "History": history,
    "Likelihood": coin_likelihood,
    "Prediction": prediction,
    "Evidence": evidence,
}
DICE_VIEWS: dict[str, Callable[[DiceScene], Board]] = {
    "Posterior": dice_posterior,
    "Simplex": simplex,
    "History": history,
    "Likelihood": dice_likelihood,
    "Prediction": prediction,
    "Evidence": evidence,
}
