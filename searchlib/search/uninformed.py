"""Searches that look at neither costs nor heuristics."""

from typing import Any

from .containers import Answer, cheapest_routes, no_path, queue, stack
from .run import search


@search
def breadth_first(problem: Any) -> Answer:
    """Oldest first. The path has the fewest steps."""
    reached = cheapest_routes(problem)
    frontier = queue(problem)
    frontier.push(problem.start)
    while frontier:
        state = frontier.pop()
        if problem.is_goal(state):
            return reached.path_to(state)
        g, parent = reached.cost(state), reached.parent(state)
        for child, cost in problem.successors(state, parent):
            if child not in reached:
                reached.record(child, g + cost, parent=state)
                frontier.push(child)
    return no_path(problem)


@search
def depth_first(problem: Any) -> Answer:
    """Newest open state first. The path may be any length."""
    expanded = set()
    frontier = stack(problem)
    frontier.push(problem.start, 0.0)
    while frontier:
        state, g = frontier.pop()
        if state not in expanded:
            if problem.is_goal(state):
                return frontier.path()
            expanded.add(state)
            for child, cost in problem.successors(state, frontier.parent()):
                if child not in expanded:
                    frontier.push(child, g + cost)
    return no_path(problem)
