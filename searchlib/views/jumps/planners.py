"""The planners side by side."""

from ... import astar
from ...grids import Cell, Grid, JPSPlus, JumpPointGraph, SubgoalGraph
from ..animation import Animation, race
from ..maps import bend, centre, map_film
from ..player import Player
from ..shapes import disc, line
from .canonical import JUMP_POINT
from .common import drawable


def planner_race(grid: Grid, start: Cell | None = None, goal: Cell | None = None, at: int = 0) -> Animation:
    """A*, JPS+, the subgoal graph and JPS+ with goal bounds on one query, one expansion to a step."""
    planners = {"A*": grid, "JPS+": JPSPlus(grid), "Subgoal graph": SubgoalGraph(grid)}
    planners["JPS+ with bounds"] = JPSPlus(grid, goal_bounds=True)
    return race({title: (astar, planner.problem(start, goal)) for title, planner in planners.items()}, at=at)


def show_graphs(grid: Grid) -> Player:
    """The graph of jump points beside the subgoal graph."""
    films = []
    for title, kind in (("Graph of jump points", JumpPointGraph), ("Subgoal graph", SubgoalGraph)):
        graph, film = kind(drawable(grid, 20_000)), map_film(grid, title, {"corner": JUMP_POINT})
        edges = graph.edges()
        film.draw("edges", [line(*map(centre, (a, bend(a, b), b)), stroke="blue", width=1.2) for a, b in edges])
        film.draw("nodes", [disc(*centre(c), 0.3, fill="open", stroke="ink", tip=str(c)) for c in graph.nodes()])
        film.step(f"{len(graph.nodes()):,} nodes and {len(edges):,} one-way edges.")
        films.append(film)
    return Player(*films)
