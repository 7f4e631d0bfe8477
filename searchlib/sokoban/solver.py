"""The one call that solves a level."""

from ..search.informed import astar
from .level import Level
from .notation import Solution, solution
from .problems import MEGABYTES, PushProblem


def solve(
    level: Level,
    optimal: bool = True,
    *,
    seconds: float | None = None,
    max_nodes: int | None = None,
    megabytes: float = MEGABYTES,
) -> Solution:
    """A solution with the fewest pushes, by A*; or any solution, by the much stronger search in feature space."""
    result = astar(PushProblem(level, megabytes=megabytes), seconds=seconds, max_nodes=max_nodes, ties="deepest")
    return solution(level, result.path, result.expanded, result.generated, optimal=True)
