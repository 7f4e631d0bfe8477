"""Spreads an experiment over all cores, or over any executor, with one progress bar and one limit."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .. import accel
from ..grids import Cell, Grid
from ..search.limits import FIRST_COMPILED_BEAT, Budget, cores
from .distances import true_distances
from .traveller import Options, Traveller

T = TypeVar("T")
R = TypeVar("R")
TOY = 400  # free cells; work on a smaller map does not wait for the compiler


class Shift(Budget):
    """One job's budget. It stops when the whole experiment does, unless it has gone to another process."""

    def __init__(self, whole: Budget | None) -> None:
        super().__init__("job")
        self.whole, self._first_beat = whole, FIRST_COMPILED_BEAT

    def check(self) -> None:
        if self.whole:
            self.whole.check()

    def __reduce__(self) -> tuple[Any, ...]:
        return Shift, (None,)


def spread(
    work: Callable[[T, Budget], R],
    items: Sequence[T],
    name: str,
    unit: str,
    executor: Executor | None,
    seconds: float | None,
) -> list[R]:
    """`work(item, budget)` for each item, in order. For other processes, `work` and the items must pickle."""
    size = max(1, min(10, len(items) // (8 * cores())))
    batches = [items[i : i + size] for i in range(0, len(items), size)]
    with Budget(name, seconds, total=len(items), unit=unit) as budget:
        meter = budget.meter()

        def count(answers: list[R]) -> None:
            for _ in answers:
                meter.expand(0)

        done = budget.map(partial(_batch, work), [(batch, Shift(budget)) for batch in batches], executor, count)
    return [answer for answers in done for answer in answers]


def _batch(work: Callable[[T, Budget], R], job: tuple[Sequence[T], Shift]) -> list[R]:
    with job[1] as budget:
        return [work(item, budget) for item in job[0]]


def judged_traveller(grid: Grid, goal: Cell, options: Options, budget: Budget, keeps_trail: bool = False) -> Traveller:
    """An agent bound for `goal`, whose moves are compared with optimal ones."""
    compiled = accel.available() and np.count_nonzero(grid.free) > TOY
    world, distance = grid.packed(0, grid.number(goal, "goal")), true_distances(grid, goal).reshape(-1)
    return Traveller(world, grid.size, not grid.uniform, options, budget.meter(), bool(compiled), distance, keeps_trail)
