"""Two players, no luck, and what one wins the other loses."""

from math import inf
from typing import Any

from .game import MAX, State
from .search import game_search


@game_search(compiles=True)
def minimax(game: Any, state: State, depth: float) -> Any:
    """The value of a state if both players do their best."""
    if game.is_over(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    if game.to_move(state) == MAX:
        value = -inf
        for move in game.moves(state):
            child = game.result(state, move)
            value = max(value, minimax(game, child, depth - 1))
    else:
        value = inf
        for move in game.moves(state):
            child = game.result(state, move)
            value = min(value, minimax(game, child, depth - 1))
    return value


@game_search(compiles=True)
def alpha_beta(game: Any, state: State, depth: float, alpha: float, beta: float) -> Any:
    """The minimax value if it lies between alpha and beta; else a bound on it."""
    if game.is_over(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    if game.to_move(state) == MAX:
        value = -inf
        for move in game.moves(state):
            child = game.result(state, move)
            value = max(value, alpha_beta(game, child, depth - 1, alpha, beta))
            alpha = max(alpha, value)
            if game.cuts(alpha, beta):  # alpha >= beta
                break
    else:
        value = inf
        for move in game.moves(state):
            child = game.result(state, move)
            value = min(value, alpha_beta(game, child, depth - 1, alpha, beta))
            beta = min(beta, value)
            if game.cuts(alpha, beta):
                break
    return value
