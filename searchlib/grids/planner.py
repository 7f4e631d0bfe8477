"""What every way of finding paths on a grid offers: one problem, one path, or many distances."""

import functools
from collections.abc import Iterable
from threading import get_ident
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import accel, rules
from ..errors import InputError
from ..search.arrays import Workspace, in_workspace, ties_of
from ..search.informed import astar
from ..search.limits import Budget, Meter
from ..search.problem import PackedProblem, is_packed
from ..search.result import Result
from ..search.run import CompiledRun, PackedRun
from .files import MAX_SIDE

if TYPE_CHECKING:
    from .grid import Grid

Cell = tuple[int, int]


class GridProblem(PackedProblem):
    """Get from one cell to another. States are (x, y)."""

    def __init__(self, planner: "Planner", start: Cell | None, goal: Cell | None) -> None:
        self.planner, self.grid, self.size, self.grain = planner, planner.grid, planner.size, planner.grain
        start, goal = planner.ends(start, goal)
        self.start, self.goal = self.grid.cell(start, "start"), self.grid.cell(goal, "goal")
        self._packed: tuple[Any, Any] = (None, None)

    def packed(self) -> Any:
        key, kept = (self.start, self.goal, get_ident()), self._packed  # threads must not share its scratch
        if kept[0] != key:
            kept = self._packed = key, self.planner.packed(self.grid.number(self.start), self.grid.number(self.goal))
        return kept[1]

    @property
    def consistent(self) -> bool:
        """The grid's own heuristic is; a user's may not be."""
        return is_packed(self)

    def pack(self, state: Cell) -> int:
        return self.grid.number(state)

    def unpack(self, packed_state: int) -> Cell:
        return packed_state % self.grid.width, packed_state // self.grid.width

    def unpack_path(self, packed_states: list[int]) -> list[Cell]:
        width = self.grid.width
        return [(n % width, n // width) for n in packed_states]

    def walk(self, path: list[Cell]) -> list[Cell]:
        """Every cell along a path of states."""
        numbers = [self.grid.number(cell) for cell in path]
        return as_cells(every_cell(numbers, self.grid.width))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_packed": (None, None)}  # memoryviews do not pickle

    def __repr__(self) -> str:
        return f"<from {self.start} to {self.goal} on {self.planner!r}>"


class Planner:
    """A packed problem for the one `astar`.

    It also has `aimed(start, goal)`, which is itself between other cells, and `cell(state)`.
    """

    grid: "Grid"
    size: int  # see PackedProblem
    grain = 0.0
    nbytes = 0  # the memory that its preprocessing takes

    def packed(self, start: int, goal: int) -> Any:
        raise NotImplementedError

    def ends(self, start: Cell | None, goal: Cell | None) -> tuple[Cell, Cell]:
        start, goal = self.grid.start if start is None else start, self.grid.goal if goal is None else goal
        if start is None or goal is None:
            raise InputError("give a start and a goal, or mark one cell S and one cell G on the map")
        return start, goal

    def problem(self, start: Cell | None = None, goal: Cell | None = None) -> GridProblem:
        """The search problem between two cells; by default, those marked S and G."""
        return GridProblem(self, start, goal)

    def find_path(
        self,
        start: Cell | None = None,
        goal: Cell | None = None,
        *,
        seconds: float | None = None,
        max_nodes: int | None = None,
        ties: str | None = None,
    ) -> Result:
        """An optimal path, with every cell on it. The counts are those of `astar` on `problem(start, goal)`."""
        if (ties or rules.current().ties) != "deepest":
            problem = self.problem(start, goal)
            found: Result = astar(problem, seconds=seconds, max_nodes=max_nodes, ties=ties)
            return Result(problem.walk(found.path), found.cost, found.expanded, found.generated)
        start, goal = self.ends(start, goal)
        grid, cost = self.grid, np.empty(1)
        ends = np.array((grid.number(start, "start"), grid.number(goal, "goal")))
        with Budget("find_path", seconds, max_nodes) as budget:
            cells = self._answer(ends, cost, True, budget)
        return Result(as_cells(cells), cost.item(), budget.expanded, budget.generated)

    def distances(self, pairs: Iterable[tuple[Cell, Cell]], **limits: Any) -> list[float]:
        """The optimal cost for each (start, goal), or inf, in one compiled call."""
        ends = self._numbers(list(pairs))
        costs = np.zeros(len(ends) // 2)
        with Budget("distances", **limits) as budget:
            if len(costs):
                self._answer(ends, costs, False, budget)
        return costs.tolist()

    def _answer(self, ends: NDArray[np.int64], costs: NDArray[np.float64], walk: bool, budget: Budget) -> Any:
        packed = self.packed(ends.item(0), ends.item(1))

        def attempt(compiled: bool) -> Any:
            def work(space: Workspace) -> Any:
                budget.restart()
                return accel.compiled(answer, compiled)(packed, ends.data, costs.data, walk, budget.meter(), space)

            return in_workspace(work, self.size if compiled else 0, grain=self.grain)

        return budget.fastest(type(packed), attempt, patient=self.nbytes < 2**18)

    def _numbers(self, pairs: list[Any]) -> NDArray[np.int64]:
        grid = self.grid
        try:
            numbers = [n for a, b, *_ in pairs for n in (grid.number(a, "start"), grid.number(b, "goal"))]
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError("distances takes a list of (start, goal) pairs") from None
        return np.array(numbers, np.int64)

    def __repr__(self) -> str:
        bounds = " with goal bounds" * getattr(self, "goal_bounds", False)
        return f"<{type(self).__name__}{bounds} on a {self.grid.width}x{self.grid.height} grid>"


def run_of(packed: Any, meter: Meter, space: Workspace) -> Any:
    """A packed problem, ready for an algorithm that a kernel calls. So one kernel serves both speeds."""
    return PackedRun(SimpleNamespace(packed=lambda: packed, prunes_cycles=False), meter, ties_of(space))


@accel.replaces(run_of)
def _compiled_run_of(packed: Any, meter: Meter, space: Workspace) -> CompiledRun:
    return CompiledRun(packed.start, packed, meter, space)


def answer(packed: Any, ends: memoryview, costs: Any, walk: bool, meter: Meter, space: Workspace) -> Any:
    """Fill in the cost between each two `ends`. With `walk`, give every cell of the last path."""
    cells = [0][:0]
    for i in range(len(costs)):
        query = packed.aimed(ends[2 * i], ends[2 * i + 1])
        path, costs[i] = astar(run_of(query, meter, space))
        if walk:
            cells = [query.cell(state) for state in path]
    return every_cell(cells, packed.width)


@accel.routine
def every_cell(stops: list[int], width: int) -> NDArray[np.int64]:
    """A row of x and a row of y, for the walk through these cells that takes its diagonals first."""
    length = min(1, len(stops))
    for i in range(1, len(stops)):
        a, b = stops[i - 1], stops[i]
        length += max(abs(a % width - b % width), abs(a // width - b // width))
    cells, n, x, y = np.empty((2, length), np.int64), 0, 0, 0
    for stop in stops:
        u, v = stop % width, stop // width
        while n == 0 or x != u or y != v:
            x, y = (x + (u > x) - (u < x), y + (v > y) - (v < y)) if n else (u, v)
            cells[0, n], cells[1, n], n = x, y, n + 1
    return cells


@functools.cache
def _coordinates() -> NDArray[Any]:
    return np.arange(MAX_SIDE).astype(object)


def as_cells(rows: NDArray[np.int64]) -> list[Cell]:
    """Sharing ready-made integers takes half the time of making them."""
    return list(zip(*_coordinates().take(rows).tolist()))
