from functools import partial

import numpy as np
import pytest

from core import InputError
from core.data import read_observations, read_text
from core.exports import tables
from core.scenes import importing
from core.scenes.hmm_presets import hmm_presets
from core.scenes.inference import Inference
from core.scenes.tally import CoinScene, DiceScene
from tests.scenes.examples import chain

CASINO = hmm_presets()["Casino"].scene


def test_flips_replace_the_data_and_keep_the_prior():
    scene = importing.into_coin(read_text("1 0 NA 1", "coin"), CoinScene(alpha=(3.0, 4.0), totals=(5, 5)))
    assert (scene.outcomes, scene.totals, scene.alpha, scene.labels) == (
        "HTH",
        (0, 0),
        (3, 4),
        ("heads", "tails"),
    )


def test_totals_stay_totals_and_keep_their_sides():
    scene = importing.into_coin(read_text("tails: 3, heads: 7", "coin"), CoinScene())
    assert (scene.totals, scene.outcomes) == ((7, 3), "")


def test_rolls_fit_the_die_on_the_page_or_bring_their_own():
    three = DiceScene.blank(3, alpha=5.0)
    assert importing.into_dice(read_text("3,1,2", "die"), three).counts.tolist() == [1, 1, 1]
    assert importing.into_dice(read_text("3,1,5", "die"), three).counts.tolist() == [1, 0, 1, 0, 1, 0]
    assert importing.into_dice(read_text("ACGTTA", "die"), three).labels == ("A", "C", "G", "T")


def test_real_rolls_survive_a_change_in_the_number_of_faces():
    pasted = importing.into_dice(read_text("3,1,1", "die"), DiceScene.blank(6))
    assert pasted.with_faces(3).counts.tolist() == [2, 0, 1]
    assert pasted.with_faces(2).n == DiceScene.blank(6).drawn(3).with_faces(8).n == 0


def test_rolls_keep_the_casinos_model_and_true_states_find_their_partners():
    rolls = "12345123451234566666666666"
    table = "value,state\n" + "".join(f"{roll},{'A' if roll == '6' else 'B'}\n" for roll in rolls)
    scene = importing.into_hmm(read_text(table, "symbols"), CASINO, "symbols")
    inference = Inference(scene.model, scene.record)
    assert (scene.model, scene.record.state_names) == (CASINO.model, ("B", "A"))
    assert inference.mistakes(inference.viterbi[0]).sum() == 0


def test_other_symbols_get_a_model_of_their_own():
    scene = importing.into_hmm(read_text("sunny rainy sunny NA sunny", "symbols"), CASINO, "symbols")
    assert (scene.record.labels, scene.names, scene.model.width) == (
        ("rainy", "sunny"),
        ("state 1", "state 2"),
        2,
    )


def test_totals_cannot_be_sent_to_the_hmm():
    with pytest.raises(InputError, match="no order"):
        importing.rolls_into_hmm(DiceScene.blank(6).with_totals((1,) * 6), CASINO)


@pytest.mark.parametrize("seed", range(60))
def test_an_exported_sequence_reads_back_unchanged(seed):
    scene = chain(np.random.default_rng(seed)) or CASINO
    family = scene.model.family
    again = importing.into_hmm(read_observations(tables.sequence(scene), "x.csv", family), scene, family)
    spelled = [[found.record.spelled(n + 1) for n in range(len(found.record))] for found in (scene, again)]
    assert spelled[0] == spelled[1]
    assert (again.record.lengths, again.record.times) == (scene.record.lengths, scene.record.times)


@pytest.mark.parametrize("totals", [False, True])
@pytest.mark.parametrize(
    "labels", [("heads", "tails"), ("girls", "boys"), ("boys", "girls"), ("=1+1", "a,b")]
)
def test_exported_flips_read_back_unchanged(labels, totals):
    scene = CoinScene(labels=labels, totals=(4, 9)) if totals else CoinScene(labels=labels, outcomes="TTHT")
    read = partial(read_observations, tables.outcomes(scene), "x.csv", "coin")
    assert importing.into_coin(importing.read_for(scene, read, {}), scene) == scene


@pytest.mark.parametrize("faces", [2, 6, 20])
def test_exported_rolls_read_back_unchanged(faces):
    scene = DiceScene.blank(faces).drawn(9).but(truth=None)
    for shown in (scene, scene.with_totals(tuple(scene.counts.tolist()))):
        assert importing.into_dice(read_observations(tables.outcomes(shown), "x.csv", "die"), shown) == shown
