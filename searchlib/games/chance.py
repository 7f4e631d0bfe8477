"""Games with luck in them."""

from typing import Any

from .adversarial import alpha_beta
from .game import CHANCE, MAX, MIN, State
from .search import game_search


@game_search(chance=True)
def expectimax(game: Any, state: State, depth: float) -> Any:
    """MAX's expected utility if all else is luck. A MIN node counts as an even chance."""
    if game.is_over(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    if game.to_move(state) == MAX:
        children = [game.result(state, move) for move in game.moves(state)]
        return max([expectimax(game, child, depth - 1) for child in children])
    value = 0
    for outcome, p in game.chances(state):
        value += p * expectimax(game, game.result(state, outcome), depth - 1)
    return value


@game_search(chance=True)
def expectiminimax(game: Any, state: State, depth: float) -> Any:
    """MAX's expected utility against both luck and a perfect opponent."""
    if game.is_over(state):
        return game.utility(state)
    if depth == 0:
        return game.evaluate(state)
    if game.to_move(state) != CHANCE:
        best = min if game.to_move(state) == MIN else max
        children = [game.result(state, move) for move in game.moves(state)]
        return best([expectiminimax(game, child, depth - 1) for child in children])
    value = 0
    for outcome, p in game.chances(state):
        value += p * expectiminimax(game, game.result(state, outcome), depth - 1)
    return value


@game_search(chance=True, extends=alpha_beta)
def star1(game: Any, state: State, depth: float, alpha: float, beta: float) -> Any:
    """Alpha-beta that also prunes at chance nodes, given bounds on every leaf."""
    if game.is_over(state) or depth == 0 or game.to_move(state) != CHANCE:
        return alpha_beta(game, state, depth, alpha, beta)  # its recursion comes back here
    low, high = game.bounds
    total, unseen = 0, 1  # the weighted sum so far, and the probability not yet in it
    for outcome, p in game.chances(state):
        unseen -= p
        too_low = (alpha - total - unseen * high) / p
        too_high = (beta - total - unseen * low) / p
        value = star1(game, game.result(state, outcome), depth - 1, too_low, too_high)
        total += p * value
        if game.cuts(too_low, value):  # the best of luck from here on cannot beat alpha
            return min(alpha, total + unseen * high)
        if game.cuts(value, too_high):  # the worst of luck cannot get under beta
            return max(beta, total + unseen * low)
    return total
