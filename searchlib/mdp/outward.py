"""A quick estimate of V* for big models with exits. `solve` checks it, so it need prove nothing.

Value flows outward from the exits. A sweep in that order, in place, carries it across the whole model, where a
synchronous sweep carries it one step. States are renumbered in that order, so that sweeps read memory in sequence.
Indices are unsigned, which spares compiled code a test for negative ones.
"""

import heapq
from typing import Any, NamedTuple

import numpy as np

from .. import accel
from ..search.limits import Meter
from .model import MDP, Floats
from .rows import absorbing, every_row, highest, lookahead

ROUNDS = 300
POLICY_SWEEPS = 8  # after each full sweep


class Matrix(NamedTuple):
    """Line i holds the entries starts[i] up to starts[i + 1]."""

    starts: Any
    index: Any
    weight: Any


def estimate(mdp: MDP, tolerance: float, meter: Meter) -> Floats:
    """Values that a further sweep would change by about `tolerance`; zeros if nothing absorbs."""
    ends = absorbing(mdp)
    if not ends.any():
        return np.zeros(len(ends))
    exits = every_row(mdp, mdp.T @ (1.0 - ends) == 0)
    V = highest(mdp, mdp.R) / (1 - mdp.discount)
    V[exits] = highest(mdp, lookahead(mdp, V))[exits]
    rows, columns = (Matrix(_unsigned(T.indptr), _unsigned(T.indices), T.data) for T in (mdp.T, mdp.T.tocsc()))
    model = mdp.discount, mdp.R, _unsigned(mdp.first_row), _unsigned(mdp.state_of), rows, columns
    accel.compiled(_estimate)(V, exits, *model, tolerance, meter)
    return V


def _unsigned(numbers: Any) -> Any:
    return numbers.astype(np.int32, copy=False).view(np.uint32)


def _estimate(
    V: Any,
    exits: Any,
    discount: float,
    R: Any,
    first_row: Any,
    state_of: Any,
    rows: Matrix,
    columns: Matrix,
    tolerance: float,
    meter: Meter,
) -> None:
    order = _outward_order(V, exits, discount, R, state_of, columns)
    R, first_row, rows = _renumbered(order, discount, R, first_row, rows)
    values, paid = V[order], np.zeros(len(V))
    policy = Matrix(np.zeros(len(V) + 1, np.uint32), np.empty_like(rows.index), np.empty_like(rows.weight))
    for _ in range(ROUNDS):
        meter.expand(0)
        if _full_sweep(values, R, first_row, rows, paid, policy) <= tolerance:
            break
        for _ in range(POLICY_SWEEPS):
            for state in range(len(V)):
                values[state] = _q(values, paid, policy, state)
    for i in range(len(V)):
        V[order[i]] = values[i]


@accel.helper
def _q(V: Any, R: Any, rows: Matrix, row: Any) -> Any:
    total = R[row]
    for j in range(rows.starts[row], rows.starts[row + 1]):
        total += rows.weight[j] * V[rows.index[j]]
    return total


@accel.helper
def _outward_order(V: Any, placed: Any, discount: float, R: Any, state_of: Any, columns: Matrix) -> Any:
    """Dijkstra's algorithm, best value first. It guesses V, as if a move to a state not yet placed stayed put."""
    order = [np.int64(state) for state in np.flatnonzero(placed)]
    gain, weight, guess = R.copy(), np.full(len(R), 1 - discount), np.full(len(V), -np.inf)
    heap, done = [(0.0, order[0])], 0
    while done < len(order):
        state, end = order[done], columns.starts[order[done] + 1]
        improved, done = False, done + 1
        for j in range(columns.starts[state], end):
            row = columns.index[j]
            source = state_of[row]
            if not placed[source]:
                gain[row] += discount * columns.weight[j] * V[state]
                weight[row] += discount * columns.weight[j]
                if gain[row] / weight[row] > guess[source]:
                    improved, guess[source] = True, gain[row] / weight[row]
                if improved and (j + 1 == end or state_of[columns.index[j + 1]] != source):
                    heapq.heappush(heap, (-guess[source], np.int64(source)))
                    improved = False
        while heap and done == len(order):
            _, state = heapq.heappop(heap)
            if not placed[state]:
                placed[state], V[state] = True, guess[state]
                order.append(state)
    for state in np.flatnonzero(~placed):
        order.append(state)
    return np.array(order)


@accel.helper
def _renumbered(order: Any, discount: float, R: Any, first_row: Any, rows: Matrix) -> tuple[Any, Any, Matrix]:
    """The model in that order, with the discount folded in and each self-loop summed as a geometric series."""
    rank = np.empty(len(order), np.uint32)
    for i in range(len(order)):
        rank[order[i]] = i
    new = Matrix(np.zeros_like(rows.starts), np.empty_like(rows.index), np.empty_like(rows.weight))
    new_R, new_first, made, entries = np.empty_like(R), np.zeros_like(first_row), 0, 0
    for i in range(len(order)):
        for row in range(first_row[order[i]], first_row[order[i] + 1]):
            stay = 0.0
            for j in range(rows.starts[row], rows.starts[row + 1]):
                stay += rows.weight[j] if rows.index[j] == order[i] else 0.0
            repeats = 1 / (1 - discount * stay)
            for j in range(rows.starts[row], rows.starts[row + 1]):
                if rows.index[j] != order[i]:
                    new.index[entries], new.weight[entries] = rank[rows.index[j]], repeats * discount * rows.weight[j]
                    entries += 1
            new_R[made], new.starts[made + 1] = repeats * R[row], entries
            made += 1
        new_first[i + 1] = made
    return new_R, new_first, new


@accel.helper
def _full_sweep(V: Any, R: Any, first_row: Any, rows: Matrix, paid: Any, policy: Matrix) -> float:
    """Back up each state in place, and copy its best row to `paid` and `policy`. Returns the largest change."""
    change, entries = 0.0, 0
    for state in range(len(V)):
        best, best_row = -np.inf, first_row[state]
        for row in range(first_row[state], first_row[state + 1]):
            q = _q(V, R, rows, row)
            if q > best:
                best, best_row = q, row
        if best > -np.inf:
            change = max(change, abs(best - V[state]))
            V[state], paid[state] = best, R[best_row]
            for j in range(rows.starts[best_row], rows.starts[best_row + 1]):
                policy.index[entries], policy.weight[entries] = rows.index[j], rows.weight[j]
                entries += 1
        policy.starts[state + 1] = entries
    return change
