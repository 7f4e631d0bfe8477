"""Whole-table arithmetic. A policy is here an array with one row of the model for each state, or -1."""

from typing import Any

import numpy as np
from scipy import sparse

from .model import MDP, Flags, Floats, Ints

TIE = 1e-12  # Q-values that differ by less than this share are equal but for rounding


def lookahead(mdp: MDP, V: Floats) -> Floats:
    """The Q-value of every row."""
    return mdp.R + mdp.discount * (mdp.T @ V)  # type: ignore[no-any-return]


def highest(mdp: MDP, Q: Floats) -> Floats:
    """For each state, the highest of its rows' entries; 0 if it is terminal."""
    best = np.zeros(len(mdp.states))
    best[mdp.playing] = np.maximum.reduceat(Q, mdp.first_row[:-1][mdp.playing])
    return best


def first(mdp: MDP, allowed: Flags) -> Ints:
    """For each state, its first allowed row, or -1."""
    rows = np.full(len(mdp.states), -1)
    candidates = np.flatnonzero(allowed)
    owners = mdp.state_of[candidates]
    leading = np.diff(owners, prepend=-1) > 0
    rows[owners[leading]] = candidates[leading]
    return rows


def best_rows(mdp: MDP, Q: Floats, best: Floats | None = None, tie: float = TIE) -> Ints:
    """For each state, the first of the rows that tie for the highest Q."""
    best = highest(mdp, Q) if best is None else best
    return first(mdp, (best - tie * np.abs(best))[mdp.state_of] <= Q)


def chain(mdp: MDP, rows: Ints) -> tuple[Any, Floats]:
    """The Markov chain that a policy makes of the model: its square matrix, and each state's expected reward."""
    n, chosen = len(mdp.states), mdp.T[rows[mdp.playing]]
    starts = chosen.indptr[np.concatenate([[0], np.cumsum(mdp.playing)])]
    rewards = np.zeros(n)
    rewards[mdp.playing] = mdp.R[rows[mdp.playing]]
    return sparse.csr_array((chosen.data, chosen.indices, starts), (n, n)), rewards


def every_row(mdp: MDP, flags: Flags) -> Flags:
    """The states whose rows are all flagged, terminal states among them."""
    return highest(mdp, np.where(flags, 0.0, 1.0)) == 0  # type: ignore[no-any-return]


def absorbing(mdp: MDP) -> Flags:
    """The states that are terminal, or that no action leaves."""
    starts = mdp.T.indptr
    return every_row(mdp, (np.diff(starts) == 1) & (mdp.T.indices[starts[:-1]] == mdp.state_of))


def error_bound(discount: float, change: float, V: Floats) -> float:
    """How far V is from V*, at most, if the sweep that made it changed no value by more than `change`."""
    rounding = 2 * float(np.finfo(float).eps * np.abs(V).max())
    return (discount * change + rounding) / (1 - discount)
