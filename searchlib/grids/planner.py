"""What every way of finding paths on a grid offers: one problem, one path, or many distances."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import accel
from ..errors import InputError
from ..search.arrays import Workspace, in_workspace
from ..search.informed import astar
from ..search.limits import Budget, Meter
from ..search.problem import PackedProblem
from ..search.result import Result
from ..search.run import CompiledRun, PackedRun

if TYPE_CHECKING:
    from .grid import Grid

Cell = tuple[int, int]


class GridProblem(PackedProblem):
    """Get from one cell to another. States are (x, y)."""

    def __init__(self, planner: "Planner", start: Cell, goal: Cell) -> None:
        self.planner, self.grid, self.size, self.grain = planner, planner.grid, planner.size, planner.grain
        self.start, self.goal = self.grid.cell(start, "start"), self.grid.cell(goal, "goal")
        self._packed: tuple[Any, Any] = (None, None)

    def packed(self) -> Any:
        ends = self.start, self.goal
        if self._packed[0] != ends:
            self._packed = ends, self.planner.packed(self.pack(self.start), self.pack(self.goal))
        return self._packed[1]

    def pack(self, state: Cell) -> int:
        return self.grid.number(state)

    def unpack(self, packed_state: int) -> Cell:
        return packed_state % self.grid.width, packed_state // self.grid.width

    def unpack_path(self, packed_states: list[int]) -> list[Cell]:
        width = self.grid.width
        return [(n % width, n // width) for n in packed_states]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_packed": (None, None)}  # memoryviews do not pickle

    def __repr__(self) -> str:
        return f"<from {self.start} to {self.goal} on {self.planner!r}>"


class Planner:
    """A packed problem for the one `astar`, which also has `aimed(start, goal)`: itself, between other cells."""

    grid: "Grid"
    size: int  # see PackedProblem
    grain = 0.0

    def packed(self, start: int, goal: int) -> Any:
        raise NotImplementedError

    def problem(self, start: Cell, goal: Cell) -> GridProblem:
        return GridProblem(self, start, goal)

    def find_path(self, start: Cell, goal: Cell, **limits: Any) -> Result:
        """An optimal path, with every cell on it. It takes the options of `astar`."""
        return astar(self.problem(start, goal), **limits)  # type: ignore[no-any-return]

    def distances(self, pairs: Iterable[tuple[Cell, Cell]], **limits: Any) -> list[float]:
        """The optimal cost for each (start, goal), or inf, in one compiled call."""
        ends = self._numbers(list(pairs))
        costs = np.zeros(len(ends) // 2)

        def attempt(compiled: bool) -> None:
            if compiled:
                fill, packed = accel.compiled(_fill_distances), self.packed(ends[0], ends[1])
                in_workspace(
                    lambda space: fill(packed, ends, costs.data, budget.meter(), space),
                    self.size,
                    grain=self.grain,
                )
                return
            meter = budget.meter()
            for i in range(len(costs)):
                start, goal = (divmod(n, self.grid.width)[::-1] for n in ends[2 * i : 2 * i + 2])
                costs[i] = astar(PackedRun(self.problem(start, goal), meter, "deepest"))[1]

        with Budget("distances", **limits) as budget:
            if len(costs):
                budget.fastest(("distances", type(self)), attempt)
        return costs.tolist()

    def _numbers(self, pairs: list[Any]) -> memoryview:
        grid = self.grid
        try:
            numbers = [n for a, b, *_ in pairs for n in (grid.number(a, "start"), grid.number(b, "goal"))]
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError("distances takes a list of (start, goal) pairs") from None
        return np.array(numbers, np.int64).data


def _fill_distances(packed: Any, ends: memoryview, costs: Any, meter: Meter, space: Workspace) -> None:
    for i in range(len(costs)):
        query = packed.aimed(ends[2 * i], ends[2 * i + 1])
        costs[i] = astar(CompiledRun(query.start, query, meter, space))[1]
