"""Watch a recursive function search a Tree, from outside: one of ours, or one of yours."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf, isclose
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

from ..errors import InputError
from .game import CHANCE, MAX, MAX_PLIES
from .search import TOO_DEEP, show_value
from .tree import Node, Tree

MAX_EVENTS = 100_000
HERE = str(Path(__file__).parent)


class Event(NamedTuple):
    """A call on a node begins ("enter"), takes in a child's value ("update") or ends ("return")."""

    kind: str
    node: Node
    value: Any  # what the child gave, or what the call returns
    alpha: float | None
    beta: float | None
    code: CodeType
    line: int


@dataclass
class Visit:
    """The call on one node. `alpha` and `beta` are what it was given."""

    alpha: float | None
    beta: float | None
    value: Any = None
    relation: str = "="  # of the node's true value to `value`: "=", "≤" or "≥"

    def __str__(self) -> str:
        return f"{self.relation} {show_value(self.value)}".removeprefix("= ")


@dataclass(repr=False)
class Trace:
    tree: Tree
    function: Callable[..., Any]
    bounds: tuple[float, float] = (-inf, inf)  # on leaves that were not seen
    value: Any = None
    move: int | None = None
    events: list[Event] = field(default_factory=list)
    visits: dict[Node, Visit] = field(default_factory=dict)  # in the order of the calls

    @property
    def leaves(self) -> list[Node]:
        """The leaves that were seen, in order."""
        return [node for node in self.visits if not node.children]

    @property
    def pruned(self) -> list[Node]:
        """The top node of each branch that was cut off, from left to right."""
        cut = [child for node in self.visits for child in node.children if child not in self.visits]
        return sorted(cut, key=lambda node: node.path)

    def player(self, node: Node) -> int:
        """Who the function takes to be moving there."""
        return CHANCE if self.function.__name__ == "expectimax" and node.player != MAX else node.player

    def interval(self, node: Node, known: dict[Node, tuple[float, float]]) -> tuple[float, float]:
        """The least and the most that an inner node can be worth, given as much for some of its children."""
        ends = list(zip(*(known.get(child, self.bounds) for child in node.children)))
        if self.player(node) == CHANCE:
            odds = [1 / len(node.children) if child.p is None else child.p for child in node.children]
            low, high = (sum(p * end for p, end in zip(odds, side) if p) for side in ends)
        else:
            low, high = map(max if node.player == MAX else min, ends)
        return low, high

    def intervals(self) -> dict[Node, tuple[float, float]]:
        """What the leaves that were seen prove about each node that was visited."""
        known: dict[Node, tuple[float, float]] = {}
        for node, visit in reversed(self.visits.items()):
            known[node] = self.interval(node, known) if node.children else (visit.value, visit.value)
        return known

    def __repr__(self) -> str:
        return f"<trace of {self.function.__name__}: {len(self.leaves)} of {len(self.tree.leaves)} leaves seen>"


def trace(function: Callable[..., Any], tree: Tree, **options: Any) -> Trace:
    """Run a search on a tree, and note each call that it makes on a node.

    A function of your own is called with those of `game`, `state` (or `node`), `depth`, `alpha` and `beta`
    that it names, and with `options`.
    """
    if not isinstance(tree, Tree):
        raise InputError(f"only a Tree can be traced, not {type(tree).__name__}: see unrolled(game, depth)")
    algorithm = getattr(function, "algorithm", None)
    found = Trace(tree, function)
    if algorithm and algorithm.extends:
        found.bounds = options.get("bounds") or tree.bounds or found.bounds
    if algorithm and options.keys() & {"state", "depth", "table"}:
        raise InputError("a trace covers the whole tree: it takes no state=, depth= or table=")
    ours = {f.__code__ for f in (algorithm.function, algorithm.extends) if f} if algorithm else None
    watcher, previous = _Watcher(found, ours), sys.gettrace()
    arguments = {} if algorithm else first_call(function, tree) | options
    sys.settrace(watcher.on_call)
    try:
        answer = function(tree, **options) if algorithm else function(**arguments)
    finally:
        sys.settrace(previous)
    found.value, found.move = (answer.value, answer.move) if algorithm else (answer, None)
    if tree.start not in found.visits:
        raise InputError(f"{function.__name__} was never called on a node of the tree")
    for node, visit in found.visits.items():
        if not isinstance(visit.value, tuple) and not hasattr(visit.value, "__float__"):
            raise InputError(f"{function.__name__} returned {visit.value!r} for {node}, not a value")
    if found.pruned and not any(isinstance(visit.value, tuple) for visit in found.visits.values()):
        for node, (low, high) in found.intervals().items():
            visit = found.visits[node]
            if not isclose(low, high, abs_tol=1e-12):
                at_top, at_bottom = (isclose(visit.value, end, abs_tol=1e-12) for end in (high, low))
                visit.relation = "≤" if at_top else "≥" if at_bottom else "="
    return found


def first_call(function: Callable[..., Any], game: Any) -> dict[str, Any]:
    """The arguments with which a function of your own starts a search of the whole game."""
    usual = {"game": game, "tree": game, "state": game.start, "node": game.start}
    usual |= {"depth": inf, "alpha": -inf, "beta": inf}
    return {name: usual[name] for name in inspect.signature(function).parameters if name in usual}


class _Watcher:
    def __init__(self, found: Trace, codes: set[CodeType] | None) -> None:
        self.found, self.codes = found, codes
        self.stack: list[tuple[Node, FrameType]] = []
        self.called_at: tuple[FrameType, int] | None = None
        self.gave: Any = None  # the value of a child that its parent has yet to take in
        self.last: tuple[FrameType, int] | None = None  # the line that ran last, for the node on top

    def on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        code = frame.f_code
        if code not in self.codes if self.codes else code.co_filename.startswith(HERE) or "<" in code.co_name:
            return None
        given = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
        node = next((value for value in given if isinstance(value, Node)), None)
        if node is None or code.co_name == "__init__":
            return None
        if not self.stack or self.stack[-1][0] is not node:  # else one function hands its node to another
            if len(self.stack) > MAX_PLIES:
                raise InputError(TOO_DEEP)
            self.take_in()
            self.stack.append((node, frame))
            self.last = frame, frame.f_lineno
            entered = self.note("enter", None)
            self.found.visits[node] = Visit(entered.alpha, entered.beta)
        return self.on_line

    def on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "line":
            if self.last and self.last[0] is frame and frame.f_lineno < self.last[1]:  # round the loop again
                self.take_in()
            self.last = frame, frame.f_lineno
        elif event == "return" and self.stack[-1][1] is frame:
            self.take_in()
            node = self.note("return", value).node
            self.found.visits[node].value = self.gave = value
            self.stack.pop()
            self.last = None
            while self.stack and frame.f_back and not self.last:
                frame = frame.f_back
                self.last = (frame, frame.f_lineno) if frame.f_trace == self.on_line else None
            self.called_at = self.last
        return self.on_line

    def take_in(self) -> None:
        if self.gave is not None and self.stack and self.called_at:
            self.note("update", self.gave, self.called_at)
        self.gave = None

    def note(self, kind: str, value: Any, at: tuple[FrameType, int] | None = None) -> Event:
        if len(self.found.events) >= MAX_EVENTS:
            raise InputError(f"a trace holds at most {MAX_EVENTS:,} steps: use a smaller tree")
        frame, line = at or self.last or (self.stack[-1][1], 0)
        names = frame.f_locals
        event = Event(kind, self.stack[-1][0], value, names.get("alpha"), names.get("beta"), frame.f_code, line)
        self.found.events.append(event)
        return event
