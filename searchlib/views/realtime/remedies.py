"""The best depth from every cell, and the abstraction that makes a table of such depths affordable."""

from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np

from ...errors import InputError
from ...grids import Cell, Grid
from ...realtime import clique_abstraction, depth_map
from ...realtime.experiments import DEPTHS, checked_depths
from ..film import Film
from ..live import Event, Live
from ..maps import centre, endpoints, map_film
from ..palette import ramp
from ..player import Player
from ..shapes import Picture, disc, line, text

MOST_CELLS = 40_000  # in a picture of the abstraction
MOST_DIGITS = 4_000  # cells that have room for a number; and abstract states that have room for a dot
TINTS = [f"{hue}-soft" for hue in ("blue", "orange", "green", "purple", "yellow", "red", "sky", "grey")]


def _depth_film(grid: Grid, goal: Cell, best: Any, depths: list[int]) -> Film:
    colours = {depth: ramp(i / max(1, len(depths) - 1)) if i else "floor" for i, depth in enumerate(depths)}
    legend = {f"depth {depth}" if depth == depths[0] else str(depth): colour for depth, colour in colours.items()}
    stranded = int((grid.free & (best == 0)).sum())
    film = map_film(grid, f"The best depth from each start, for the goal {goal}", legend)
    if stranded:
        film.legend["no agent arrives"] = colours[0] = "grey-soft"
    cells = grid.cells()
    for x, y in cells:
        film.paint(x, y, colours[best[y, x]], f"({x}, {y}): " + (f"depth {best[y, x]}" if best[y, x] else "no arrival"))
    if len(cells) <= MOST_DIGITS:
        film.draw("depths", [text(x + 0.5, y + 0.5, best[y, x], 0.66) for x, y in cells if best[y, x] > depths[0]])
    film.draw("goal", endpoints(grid, None, goal), layer=2)
    film.alt = f"{film.title}. Depth {depths[0]} is best from {(best == depths[0]).sum():,} of {len(cells):,} cells."
    film.notice = f"From {stranded:,} cells no agent reaches the goal." * bool(stranded)
    return film


def show_depths(grid: Grid, goal: Cell, depths: Iterable[int] = DEPTHS, **options: Any) -> Film:
    """A still picture of `depth_map`."""
    depths = checked_depths(depths)
    return _depth_film(grid, grid.cell(goal, "goal"), depth_map(grid, goal, depths, **options), depths)


class DepthMap(Live):
    """`show_depths`, with a goal that a click moves. `best` is the array on show."""

    def __init__(self, grid: Grid, goal: Cell | None = None, depths: Iterable[int] = DEPTHS, **options: Any) -> None:
        self.grid, self.goal, self.depths = grid, grid.cell(goal or grid.goal, "goal"), checked_depths(depths)
        self.settings, self.best = options, depth_map(grid, self.goal, self.depths, **options)
        super().__init__(self.picture, self.place, "Click a free cell to move the goal there.")

    def picture(self) -> Film:
        film = _depth_film(self.grid, self.goal, self.best, self.depths)
        film.step(film.alt.removeprefix(f"{film.title}. "))
        return film

    def place(self, event: Event) -> None:
        if event.kind == "release":
            self.best, self.goal = depth_map(self.grid, event.cell, self.depths, **self.settings), event.cell


def show_abstraction(grid: Grid, at: int = 0) -> Player:
    """The clique abstraction, a level to a step."""
    if isinstance(grid, Grid) and (free := np.count_nonzero(grid.free)) > MOST_CELLS:
        raise InputError(f"the picture takes a map of up to {MOST_CELLS:,} free cells, and this has {free:,}")
    levels = clique_abstraction(grid)
    legend = {
        "centre of a state": Picture(1, 1, disc(0.5, 0.5, 0.25, fill="ink")),
        "edge": Picture(1, 1, line((0, 0.5), (1, 0.5), stroke="muted")),
    }
    film = map_film(grid, "Clique abstraction", legend)
    for number, level in enumerate(levels):
        graph = nx.empty_graph(len(level))
        graph.add_edges_from(level.edges.tolist())
        tint = nx.greedy_color(graph)
        for x, y in grid.cells():
            film.paint(x, y, TINTS[tint[level.regions[y, x]] % len(TINTS)] if number else None)
        points = list(map(centre, level.centres)) if len(level) <= MOST_DIGITS else []
        edges = [line(points[a], points[b], stroke="muted", width=1) for a, b in graph.edges] if points else []
        radius = min(0.13 * 1.45**number, max(0.35, grid.width / 80))
        film.draw("graph", edges, [disc(*point, radius, fill="ink") for point in points])
        size, pairs = len(level), len(level) * (len(level) - 1)
        film.step(f"Level {number} has {size:,} state{'s' * (size != 1)}, so its table has {pairs:,} entries.")
    film.poster = len(levels) // 2 - 1
    return Player(film, at=at)
