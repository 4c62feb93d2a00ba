"""Independent answers: every path listed, and the textbook recursions in logarithms."""

from itertools import product
from types import SimpleNamespace

import numpy as np
from scipy import stats
from scipy.special import entr

from core.hmm import Categorical, Gaussian

log_sum = np.logaddexp.reduce


@np.errstate(divide="ignore")
def logs(model, x):
    """ln π, ln A, ln of the ending factor, and ln p(x_n | k)."""
    emission, x = model.emission, np.asarray(x, dtype=float)
    filled = np.nan_to_num(x)[:, None]
    if isinstance(emission, Categorical):
        b = np.log(emission.B.T[filled[:, 0].astype(int)])
    elif isinstance(emission, Gaussian):
        b = stats.norm.logpdf(filled, emission.mean, np.sqrt(emission.var))
    else:
        b = stats.poisson.logpmf(filled, emission.rate)
    end = np.zeros(model.n_states) if model.stop is None else np.log(model.stop)
    return np.log(model.pi), np.log(model.A), end, np.where(np.isnan(x)[:, None], 0, b)


def enumerate_paths(model, x, ends=True):
    """Everything about one short sequence, from the joint probability (13.10) of each path."""
    pi, A, end, b = logs(model, x)
    N, K = b.shape
    paths = np.array(list(product(range(K), repeat=N)))
    moves = A[paths[:, :-1], paths[:, 1:]].sum(axis=1) + (end[paths[:, -1]] if ends else 0)
    terms = np.column_stack([pi[paths[:, 0]], moves, b[np.arange(N), paths].sum(axis=1)])
    joint = terms.sum(axis=1)
    weight, z = np.exp(joint - log_sum(joint)), np.eye(K)[paths]
    return SimpleNamespace(
        paths=paths,
        terms=terms,
        joint=joint,
        weight=weight,
        log_likelihood=log_sum(joint),
        entropy=entr(weight).sum(),
        gamma=np.einsum("p,pnk->nk", weight, z),
        xi=np.einsum("p,pnj,pnk->njk", weight, z[:, :-1], z[:, 1:]),
    )


@np.errstate(invalid="ignore")
def log_space(model, x):
    """(13.36), (13.38), (13.33), (13.43) and (13.68) for one sequence, unscaled."""
    pi, A, end, b = logs(model, x)
    alpha, beta, omega = [pi + b[0]], [end], pi + b[0]
    for n in range(1, len(b)):
        alpha.append(log_sum(alpha[-1][:, None] + A, axis=0) + b[n])
        beta.append(log_sum(A + b[-n] + beta[-1], axis=1))
        omega = (omega[:, None] + A).max(axis=0) + b[n]
    alpha, beta = np.array(alpha), np.array(beta[::-1])
    total = log_sum(alpha[-1] + end)
    return SimpleNamespace(
        log_likelihood=total,
        log_alpha=alpha,
        log_beta=beta,
        best=(omega + end).max(),
        filtered=np.exp(alpha - log_sum(alpha, axis=1, keepdims=True)),
        gamma=np.exp(alpha + beta - total),
        xi=np.exp(alpha[:-1, :, None] + A + (b + beta)[1:, None] - total),
    )


def joined(parts, name):
    """A per-step result of several sequences, laid end to end; ξ is zero between them."""
    arrays = [getattr(part, name) for part in parts]
    if name != "xi":
        return np.concatenate(arrays)
    return np.concatenate([np.pad(xi, [(0, 1), (0, 0), (0, 0)]) for xi in arrays])[:-1]
