"""Every feature as users call it, each in a fresh process, on inputs that nothing was tuned to.

python benchmarks/everything.py [WORD ...]    only the features whose names hold one of these words

For each: the first call on a toy (imports included), a first and a later call at a usual size, a call at about
ten times that size, and peak memory. Then the usual size again without numba. Run it twice to leave compiling out.
"""

import json
import os
import subprocess
import sys

from common import report

GRID = """
from searchlib.grids import *; from searchlib.grids.generate import *
grid = dungeon(n, n, seed=9) if n > 31 else scatter(n, n, 0); a, b = grid.cells()[0], grid.cells()[-1]
"""
ROADS = """
from searchlib.grids import *; import networkx as nx
G = nx.grid_2d_graph(n, n); nx.set_node_attributes(G, {v: v for v in G}, "pos")
"""
WORLD = (
    "from searchlib import mdp; world = mdp.GridWorld(n, n, exits={(n // 3, 0): 1, (n - 1, n // 2): -1}, discount=.95)"
)
GAMES = "from searchlib.games import *"
PUZZLES = "from searchlib.patterns import *"
AGENTS = "from searchlib.realtime import *" + GRID
SOKOBAN = "from searchlib.sokoban import *; levels = load_levels()"
NUMBERS = "problem = Problem(1, lambda k: [(k + 1, 1), (3 * k % n, 2)], lambda k: k == n - 1)"
SIDES, SMALL_SIDES = (8, 250, 790), (8, 40, 72)
# name: what is made ready, what is timed, and the toy, usual and large values of n
FEATURES = {
    **{
        f"{name}, grid": (GRID, f"{name}(grid.problem(a, b))", SIDES)
        for name in ("astar", "dijkstra", "greedy", "weighted_astar", "breadth_first", "depth_first")
    },
    "astar, own problem": (NUMBERS, "astar(problem)", (20, 10_007, 100_003)),
    "astar, networkx": (ROADS, "astar(graph_problem(G, (0, 0), (n - 1, n - 1)))", (3, 100, 316)),
    "Grid.from_text": (GRID + "text = grid.to_text()", "Grid.from_text(text)", SIDES),
    "animate": (GRID, "searchlib.animate(astar, grid.problem(a, b)).html()", (8, 80, 250)),
    "check_heuristic": (GRID, "searchlib.check_heuristic(grid.problem(a, b))", (8, 80, 250)),
    "JPSPlus, build and ask": (GRID, "JPSPlus(grid).find_path(a, b)", SIDES),
    "JPSPlus with bounds, the same": (GRID, "JPSPlus(grid, goal_bounds=True).find_path(a, b)", SIDES),
    "SubgoalGraph, the same": (GRID, "SubgoalGraph(grid).find_path(a, b)", SIDES),
    "GoalBounds, the same": (GRID, "GoalBounds(grid).find_path(a, b)", (4, 50, 90)),
    "GraphBounds, the same": (ROADS, "GraphBounds(G).find_path((0, 0), (n - 1, n - 1))", (3, 24, 43)),
    "alpha_beta, Tree": (GAMES + "; tree = Tree.random(3, n, seed=9)", "alpha_beta(tree)", (2, 8, 10)),
    "expectimax, Tree": (GAMES + "; tree = Tree.random(3, n, seed=9)", "expectimax(tree)", (2, 8, 10)),
    "alpha_beta, Connect Four": (GAMES, "alpha_beta(ConnectFour('26'), depth=n)", (2, 9, 11)),
    "connect_four.score": (
        GAMES + "; moves = '52753311433677442422121'",
        "connect_four.score(moves[:n])",
        (23, 14, 11),
    ),
    "expectiminimax, dice": (GAMES, "expectiminimax(DiceRace(), depth=n)", (2, 10, 12)),
    "tournament": (
        GAMES,
        "tournament(Chase.load('pincer'), ['expectimax'], ['random'], games=n, rounds=2)",
        (2, 10, 100),
    ),
    "mdp.value_iteration": (WORLD, "mdp.value_iteration(world)", (4, 70, 220)),
    "mdp.policy_iteration": (WORLD, "mdp.policy_iteration(world)", (4, 25, 80)),
    "mdp.solve": (WORLD, "mdp.solve(world)", (4, 70, 220)),
    "lrts": (AGENTS, "lrts(grid, a, b, 5)", (8, 60, 190)),
    "on_policy": (AGENTS, "on_policy(sample_problems(grid, n // 2))", (8, 60, 400)),
    "clique_abstraction": (AGENTS, "clique_abstraction(grid)", (8, 100, 316)),
    "tiles.solve": (PUZZLES + "; board = Tiles(3 + (n > 9)).scrambled(n, 9)", "tiles.solve(board)", (6, 60, 300)),
    "pancakes.solve": (PUZZLES + "; stack = Pancakes(n).random_state(9)", "pancakes.solve(stack)", (4, 11, 13)),
    "cube.solve": (PUZZLES + "; state = cube.CUBE.scrambled(n, 9)", "cube.solve(state)", (3, 11, 12)),
    "Table": (PUZZLES, "Table(Pancakes(11), range(1, n + 1))", (1, 4, 5)),
    "sokoban.solve": (SOKOBAN, "solve(levels[n])", (1, 20, 27)),
    "sokoban.solve, optimal=False": (SOKOBAN, "solve(levels[n], optimal=False)", (1, 20, 27)),
    "sokoban.learn_offline": (SOKOBAN, "learn_offline(levels[2:n])", (4, 9, 16)),
}
CHILD = """
import json, sys, time
began = time.perf_counter()
import searchlib
globals().update({name: value for name, value in vars(searchlib).items() if name in searchlib.__all__})
setup, call, sizes = json.loads(sys.argv[1])
for turn, n in enumerate(sizes):
    exec(setup)
    warm = time.perf_counter() + 0.4 * (turn == 2)  # until the library has switched to compiled code, if it will
    while time.perf_counter() < warm:
        exec(call)
    began = began or time.perf_counter()
    exec(call)
    print(time.perf_counter() - began, flush=True)
    began = None
if sys.platform != "win32":
    import resource
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def measure(setup, call, sizes, seconds, **environment):
    """The seconds for each size and then the peak megabytes, for as far as the process came in time."""
    command = [sys.executable, "-c", CHILD, json.dumps([setup, call, sizes])]
    options = {"env": os.environ | {"SEARCHLIB_QUIET": "1"} | environment, "timeout": seconds, "check": True}
    try:
        printed = subprocess.run(command, stdout=subprocess.PIPE, **options).stdout
    except subprocess.TimeoutExpired as late:
        printed = late.stdout or b""
    return [*map(float, printed.split()), *[float("nan")] * 5]


if __name__ == "__main__":
    rows = []
    for name, (setup, call, (toy, usual, large)) in FEATURES.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            times = measure(setup, call, [toy, usual, usual, large], 30)
            plain = measure(setup, call, [toy, usual], 4, SEARCHLIB_INTERPRET="1")
            columns = ("toy", "usual, first", "usual, later", "large", "peak MB")
            rows.append({"feature": name, **dict(zip(columns, times)), "usual, no numba": plain[1]})
            print(name, file=sys.stderr)
    report("Seconds (NaN: over 30 s, or 4 s without numba)", rows)
