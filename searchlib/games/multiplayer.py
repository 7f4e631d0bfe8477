"""Any number of players, each with a utility of their own."""

from typing import Any

from .game import CHANCE, State
from .search import game_search


@game_search(chance=True, tuples=True)
def max_n(game: Any, state: State, depth: float) -> Any:
    """Everyone's utility, if each player looks after their own. Ties go to the first move."""
    if game.is_over(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    player = game.to_move(state)
    children = [game.result(state, move) for move in game.moves(state)]
    values = [max_n(game, child, depth - 1) for child in children]
    if player == CHANCE:
        return expected(values, [p for _, p in game.chances(state)])
    return max(values, key=lambda utilities: utilities[player])


def expected(values: list[tuple[float, ...]], probabilities: list[float]) -> tuple[float, ...]:
    """The weighted average, for each player."""
    return tuple(sum(p * value for p, value in zip(probabilities, own)) for own in zip(*values))
