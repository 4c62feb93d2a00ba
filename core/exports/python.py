"""A few lines of Python that give a scene's numbers again with `core`. No text of the user's goes in."""

from core.scenes.hmm import HmmScene
from core.scenes.learning import Run
from core.scenes.model import FAMILIES, Model
from core.scenes.tally import CoinScene, DiceScene

# Longer sequences are read from the saved scene instead of being written out.
LONGEST_WRITTEN = 1000


def coin(scene: CoinScene) -> str:
    heads, tails = scene.counts
    interval = "hdi" if scene.highest_density else "interval"
    return f"""from core import Beta
from core.estimates import posterior_mode

prior = Beta{scene.alpha}
posterior = prior.update({heads}, {tails})
print("mean", posterior.mean, "MAP", posterior_mode([{heads}, {tails}], [prior.a, prior.b])[0])
print("interval", posterior.{interval}({scene.mass}))
print("log evidence", prior.log_evidence({heads}, {tails}))
"""


def dice(scene: DiceScene) -> str:
    interval = "hdi" if scene.highest_density else "interval"
    return f"""from core import Dirichlet

prior, counts = Dirichlet({list(scene.alpha)}), {scene.counts.tolist()}
posterior = prior.update(counts)
print("mean", posterior.mean, "mode", posterior.mode)
print("interval", posterior.marginal({scene.face}).{interval}({scene.mass}))
print("log evidence", prior.log_evidence(counts))
"""


def _model_and_data(scene: HmmScene, model: Model, page: str, also: str = "") -> str:
    hmm, record, family = model.hmm, scene.record, FAMILIES[model.family].__name__
    emission = ", ".join(str(values.tolist()) for values in hmm.emission.parameters.values())
    stop = "" if hmm.stop is None else f"\n    stop={hmm.stop.tolist()},"
    if len(record) > LONGEST_WRITTEN:
        imports = "from pathlib import Path\nfrom core.scenes.saved import from_file\n"
        data = f'# Press Save first.\nx = from_file(Path("{page}.json").read_bytes()).scene.record.sequences'
    else:
        imports = "from math import nan\n" * (len(record.sequences.observed) < len(record))
        values, bounds = record.values.as_list(), record.sequences.bounds
        data = f"x = {[values[a:b] for a, b in zip(bounds, bounds[1:], strict=False)] if record.lengths else values}"  # noqa: RUF007
    return f"""{imports}from core.hmm import HMM, {family}{also}

{data}
model = HMM(
    pi={hmm.pi.tolist()},
    A={hmm.A.tolist()},
    emission={family}({emission}),{stop}
)
"""


def hmm(scene: HmmScene) -> str:
    return f"""{_model_and_data(scene, scene.model, "hmm")}print("log likelihood", model.log_likelihood(x))
print("gamma", model.posterior(x).gamma[{scene.step - 1}])
print("Viterbi", model.viterbi(x))
"""


def em(scene: HmmScene, run: Run) -> str:
    setup, trace = scene.setup, run.trace
    prior = f"Prior(pi={setup.alpha_pi}, A={setup.alpha_A}, B={setup.alpha_B}, stay={setup.stay})"
    return f"""{_model_and_data(scene, setup.start, "em", ", Prior, fit")}prior = {prior}
trace = fit(model, x, prior, max_iter={trace.n_iterations}, frozen={list(setup.frozen)})
print("log likelihood", trace.log_likelihood[-1], trace.stop_reason)
print(trace.models[-1].permuted({run.order.tolist()}))
"""
