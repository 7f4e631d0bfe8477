"""Search in feature space, after Shoham and Schaeffer's FESS.

One number cannot rank Sokoban positions well, so this search does not try. It files positions by two features,
goals packed and regions of floor, and gives each combination a turn. A move takes one rock any distance. Moves
that an adviser likes weigh nothing, the rest weigh 1, and each turn goes to the lightest line of play.
"""

from typing import NamedTuple

import numpy as np

from .. import accel
from ..search.limits import Budget, Meter
from .board import MAN, Board, flood, is_solved, scratch, set_up
from .catalogue import Catalogue, bytes_per_position, new_catalogue, number_of
from .corrals import list_pushes
from .deadlocks import frozen, walled_off
from .hauling import Hauls, haul, new_hauls, stances_to
from .heaps import BYTES_PER_ENTRY, Heaps, new_heaps
from .layout import Layout, layout_of
from .level import Level, Position
from .matching import NEVER, Matching, matching_bound
from .packing import count_packed, count_regions, plan_layers, regions_around

MOST_REGIONS = 32  # more count as this many
MOVES_PER_POSITION = 20  # the ratio in which memory is shared out
WEIGHT = 1 << 40  # a key is the weight, goals not packed, regions and distance, in that order of importance
UNPACKED, REGIONS = 1 << 32, 1 << 24


class Tree(NamedTuple):
    """A move is (the position's number * 256 + the rock) * 65536 + the stance at which the rock ends."""

    catalogue: Catalogue
    arrivals: memoryview  # the move that first led to each position
    heaps: Heaps  # of moves not yet tried: one for each combination of features
    turns: memoryview  # the heaps in use
    layers: memoryview
    sizes: memoryview  # of each layer
    vacancies: memoryview
    pushes: memoryview
    moves: memoryview  # the position's moves, and their keys
    keys: memoryview
    opts: memoryview


def _search(tree: Tree, board: Board, hauls: Hauls, matching: Matching, meter: Meter) -> int:
    """The number of a solved position, or -1 if there is none."""
    catalogue, heaps, turns = tree.catalogue, tree.heaps, tree.turns
    position = number_of(catalogue, board)
    plan_layers(board, hauls, catalogue.row(0), tree.layers)
    for layer in tree.layers:
        tree.sizes[layer] += 1
    set_up(board, catalogue.row(0))
    weight = turn = in_use = 0
    while not is_solved(board):
        heap, count = _list_moves(tree, board, hauls, matching, position)
        meter.expand(count)
        if count and not heaps.roots[heap] and not _among(turns, in_use, heap):
            turns[in_use], in_use = heap, in_use + 1
        for i in range(count):
            heaps.push(heap, weight + tree.keys[i], tree.moves[i])
        position, known, turn = -1, catalogue.count(), turn + 1
        while position != known:
            if not in_use:
                return -1
            turn %= in_use
            if not heaps.roots[turns[turn]]:
                turns[turn], in_use = turns[in_use - 1], in_use - 1
                continue
            entry = heaps.pop(turns[turn])
            move, weight = heaps.values[entry], heaps.keys[entry] & -WEIGHT
            set_up(board, catalogue.row(move >> 24))
            board.move(move >> 16 & 255, (move & 65535) >> 2)
            board.now[MAN] = board.neighbours[move & 65535]
            position = number_of(catalogue, board)
        tree.arrivals[position] = move
    return position


@accel.helper
def _among(items: memoryview, count: int, item: int) -> bool:
    found = False
    for other in items[:count]:
        found |= other == item
    return found


@accel.routine
def _list_moves(tree: Tree, board: Board, hauls: Hauls, matching: Matching, position: int) -> tuple[int, int]:
    """Fill `tree.moves` and `tree.keys`. It returns the heap that they belong in, and how many there are."""
    layers, vacancies, moves, keys, rocks = tree.layers, tree.vacancies, tree.moves, tree.keys, len(board.rocks)
    opts = tree.opts
    bound = matching_bound(matching, board)
    if bound >= NEVER or (opts[0] and walled_off(board)):
        return 0, 0
    for layer in range(len(vacancies)):
        vacancies[layer] = tree.sizes[layer]
    for square in board.rocks:
        vacancies[layers[square]] -= 1
    packed, regions = count_packed(vacancies, tree.sizes), count_regions(board)
    flood(board, board.now[MAN])
    count, last, packer, opener = 0, -1, -1, -1
    explorer, nearer = -1, -1
    for push in tree.pushes[: list_pushes(board, tree.pushes, True)]:
        rock = push >> 2
        if rock == last:
            continue
        last, origin = rock, board.rocks[rock]
        found = haul(board, hauls, origin, False)
        elsewhere = regions - regions_around(board, hauls, origin, origin)
        others = bound - _cheapest(matching, matching.stances[rock])
        for stance in hauls.stances[1:found]:
            square = stance >> 2
            distance = others + _cheapest(matching, stance)
            board.move(rock, square)
            if not frozen(board, square) and distance < NEVER:
                vacancies[layers[origin]] += 1
                vacancies[layers[square]] -= 1
                gain = count_packed(vacancies, tree.sizes) - packed
                vacancies[layers[origin]] -= 1
                vacancies[layers[square]] += 1
                board.move(rock, origin)
                cut = regions - elsewhere - regions_around(board, hauls, square, origin)
                moves[count] = (position * 256 + rock) * 65536 + stance
                keys[count] = key = (
                    WEIGHT + (rocks - packed - gain) * UNPACKED + (regions - cut) * REGIONS + max(0, distance)
                )
                if gain > 0 and (cut >= 0 or opts[1]) and (packer < 0 or key < keys[packer]):
                    packer = count
                if cut > 0 and gain >= 0 and (opener < 0 or key % UNPACKED < keys[opener] % UNPACKED):
                    opener = count
                if opts[2] and cut >= 0 and gain >= 0 and distance < bound and (nearer < 0 or key < keys[nearer]):
                    nearer = count
                if (
                    opts[3]
                    and cut >= 0
                    and gain >= 0
                    and not board.reaches(board.neighbours[stance])
                    and board.neighbours[stance] != origin
                    and (explorer < 0 or key < keys[explorer])
                ):
                    explorer = count
                count += 1
            board.move(rock, origin)
    for advised in (packer, opener, nearer, explorer):
        if advised >= 0:
            keys[advised] %= WEIGHT
    return packed * MOST_REGIONS + min(regions, MOST_REGIONS) - 1, count


@accel.routine
def _cheapest(matching: Matching, stance: int) -> int:
    """The lowest distance + price from a stance. A move changes the matching bound by at least the change in this."""
    goals, least = len(matching.price), 2**62
    for goal in range(goals):
        least = min(least, matching.distances[stance * goals + goal] + matching.price[goal])
    return least


OPTS = scratch(16)


def search_feature_space(level: Level, budget: Budget, memory: int) -> list[Position]:
    """The position after each push of some solution; [] if there is none."""
    layout = layout_of(level)
    rocks, heaps = layout.rocks, (layout.rocks + 1) * MOST_REGIONS
    capacity = min(2**26, 1 + memory // (bytes_per_position(rocks) + 8 + MOVES_PER_POSITION * BYTES_PER_ENTRY))

    def attempt(compiled: bool) -> list[Position]:
        tree = Tree(
            new_catalogue(rocks, capacity),
            np.empty(capacity, np.int64).data,
            new_heaps(heaps, capacity * MOVES_PER_POSITION),
            *map(scratch, (heaps, layout.size, rocks + 1, rocks + 1, 4 * rocks, *[4 * rocks * layout.size] * 2)),
            OPTS,
        )
        board, hauls = layout.board(level.start), new_hauls(layout.size)
        position = accel.compiled(_search, compiled)(tree, board, hauls, layout.matching(), budget.meter())
        return _path_to(position, tree, layout) if position >= 0 else []

    return budget.fastest("feature space", attempt, slow_nodes=True)


def _path_to(position: int, tree: Tree, layout: Layout) -> list[Position]:
    board, hauls, path = layout.board(), new_hauls(layout.size), []
    while position:
        move = tree.arrivals[position]
        position, rock, stance = move >> 24, move >> 16 & 255, move & 65535
        set_up(board, tree.catalogue.row(position))
        flood(board, board.now[MAN])
        haul(board, hauls, board.rocks[rock], False)
        for step in reversed(stances_to(hauls, stance)):
            board.move(rock, step >> 2)
            path.append(layout.position([board.neighbours[step], *board.rocks]))
    return [layout.position(tree.catalogue.row(0)), *reversed(path)]
