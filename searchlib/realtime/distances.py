"""The truth that agents are judged against: what can be reached, and at what cost."""

from collections.abc import Callable
from functools import wraps
from math import inf
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..grids import Cell, Grid
from ..grids.moves import DIAGONAL, STEPS

T = TypeVar("T")


def once_per_grid(build: Callable[[Grid], T]) -> Callable[[Grid], T]:
    """Keep what `build` gives for as long as its grid lives."""
    built: WeakKeyDictionary[Grid, T] = WeakKeyDictionary()
    return wraps(build)(lambda grid: built[grid] if grid in built else built.setdefault(grid, build(grid)))


@once_per_grid
def parts(grid: Grid) -> NDArray[np.int32]:
    """A number for each connected part of the map. (A legal diagonal step can also be made in two straight ones.)"""
    from scipy.ndimage import label

    return label(grid.free)[0]  # type: ignore[no-any-return]


def connected(grid: Grid, a: Cell, b: Cell) -> bool:
    return bool(parts(grid)[a[::-1]] == parts(grid)[b[::-1]])


@once_per_grid
def moves_into(grid: Grid) -> Any:
    """A sparse matrix by cell number, whose entry [b, a] is the cost of the move from a to b."""
    from scipy.sparse import csr_array

    a, direction = np.nonzero(np.unpackbits(grid.exits.reshape(-1, 1), axis=1, bitorder="little"))
    b = a + np.array([dy * grid.width + dx for dx, dy in STEPS])[direction]
    costs = np.where(direction & 1, DIAGONAL, 1.0) * grid.costs.reshape(-1)[b]
    return csr_array((costs, (b.astype(np.int32), a.astype(np.int32))), shape=(grid.size, grid.size))


def true_distances(grid: Grid, goal: Cell, limit: float = inf) -> NDArray[np.float64]:
    """h*, indexed [y, x]: the optimal cost from each cell to the goal. It is inf where there is none within `limit`."""
    from scipy.sparse.csgraph import dijkstra

    costs: NDArray[np.float64] = dijkstra(moves_into(grid), indices=grid.number(goal, "goal"), limit=limit)
    return costs.reshape(grid.free.shape)
