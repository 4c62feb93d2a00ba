"""Our models in hmmlearn's terms, for tests and benchmarks."""

import numpy as np
from hmmlearn import hmm

from core.hmm import Categorical, Gaussian


def to_hmmlearn(model, n_iter=1, **options):
    """The same parameters, set to make exactly `n_iter` plain maximum-likelihood iterations."""
    emission = model.emission
    shared = {"n_iter": n_iter, "tol": -np.inf, "init_params": "", "implementation": "scaling"} | options
    if isinstance(emission, Categorical):
        peer = hmm.CategoricalHMM(model.n_states, n_features=emission.n_symbols, **shared)
        peer.emissionprob_ = emission.B.copy()
    elif isinstance(emission, Gaussian):
        peer = hmm.GaussianHMM(model.n_states, covars_prior=0, min_covar=0, **shared)
        peer.means_, peer.covars_ = emission.mean[:, None].copy(), emission.var[:, None].copy()
    else:
        peer = hmm.PoissonHMM(model.n_states, **shared)
        peer.lambdas_ = emission.rate[:, None].copy()
    peer.n_features = getattr(emission, "n_symbols", 1)
    peer.startprob_, peer.transmat_ = model.pi.copy(), model.A.copy()
    return peer
