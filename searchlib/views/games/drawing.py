"""The parts of a game tree's picture."""

import math
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ...errors import InputError
from ...games import CHANCE, MAX, MIN, Node, Tree
from ...games.search import show_value
from ...search.result import show
from ..film import Film
from ..layout import tree_layout
from ..shapes import Picture, Point, Shape, Shapes, box, disc, line, polygon, text

MOST_NODES = 1500
PLAYER_HUES = ("blue", "red", "green", "purple", "sky", "yellow")


def node_names(tree: Tree) -> dict[Node, str]:
    """Each node's label; failing that, inner nodes are A, B, C, ... level by level."""
    names, queue, count = {}, deque([tree.start]), 0
    while queue:
        node = queue.popleft()
        queue += node.children
        names[node] = node.label or (chr(65 + count % 26) + str(count // 26 or "") if node.children else "")
        count += bool(node.children)
    return names


def odds(p: Any) -> str:
    """A probability as a short decimal if it has one, else as a simple fraction if it has one."""
    near = Fraction(p).limit_denominator(40)
    return str(near) if abs(p - round(p, 3)) > 1e-9 > abs(p - near) else f"{float(p):.3g}"


def outline(player: int, x: float, y: float, size: float = 1, **style: Any) -> Shape:
    """MAX points up, MIN points down, and chance is round. The widest part is about (x, y)."""
    if player not in (MAX, MIN):
        return disc(x, y, 0.5 * size, **style)
    up = size if player == MAX else -size
    return polygon((x, y - 0.72 * up), (x + 0.78 * size, y + 0.3 * up), (x - 0.78 * size, y + 0.3 * up), **style)


def key(shapes: Shapes) -> Picture:
    return Picture(1, 1, shapes)


class TreePicture:
    """A tree on a film. `player` says who moves at a node, and `below` leaves room under the leaves."""

    def __init__(
        self, tree: Tree, title: str, player: Callable[[Node], int] = lambda node: node.player, below: float = 0
    ) -> None:
        if len(tree.nodes) > MOST_NODES:
            raise InputError(f"a picture holds at most {MOST_NODES:,} nodes, and this tree has {len(tree.nodes):,}")
        self.tree, self.player, self.names = tree, player, node_names(tree)
        self.words = {node: self._edge_words(node) for node in tree.nodes}
        longest = max(len(self.value_text(tree.utility(leaf))) for leaf in tree.leaves)
        self.leaf_width = min(2.2, max(0.84, 0.24 * longest + 0.16))
        wordiest = max(len(row) for leaf in tree.leaves for row in f"{self.words[leaf]}\n{leaf.label}".split("\n"))
        lonely = any(len(node.children) == 1 for node in tree.nodes)
        spread = max(self.leaf_width + 0.16, 1.9 * lonely, min(2.6, 0.28 * wordiest + 0.1))
        lines = max(len(words.splitlines()) for words in self.words.values())
        depth = max(len(node.path) for node in tree.leaves)
        rise = max(2 + 0.3 * lines, min(3, 0.22 * spread * len(tree.leaves) / (depth or 1)))
        levels = [{player(n) for n in tree.nodes if n.children and len(n.path) == i} for i in range(depth)]
        margin = 1.3 if all(len(level) == 1 for level in levels) else 0.5
        places = tree_layout(tree.start, lambda node: node.children)
        self.at = {node: (margin + x * spread, 0.95 + y * rise) for node, (x, y) in places.items()}
        below += 0.45 * any(leaf.label for leaf in tree.leaves)
        self.film = Film(margin + len(tree.leaves) * spread + 0.4, 1.5 + depth * rise + below, title)
        for i, level in enumerate(levels if margin > 1 else ()):
            words = text(0.05, 0.95 + i * rise, self.mover(*level), 0.32, 1.3, "muted", align="left", bold=True)
            self.film.draw(("level", i), words)
        for node in tree.nodes:
            self.edge(node)
            self.node(node)

    def mover(self, player: int) -> str:
        return "chance" if player == CHANCE else f"player {player + 1}" if self.tree.players else ("MAX", "MIN")[player]

    def name(self, node: Node) -> str:
        return self.names[node].replace("\n", " ") or f"the leaf {show_value(self.tree.utility(node))}"

    def value_text(self, value: Any) -> str:
        return ",".join(map(show, value)) if isinstance(value, tuple) else show(value)

    def node(self, node: Node, words: str = "", look: str = "waiting", tip: str = "") -> None:
        """`look` is "waiting", "open" (on the call stack), "done" or "pruned"."""
        (x, y), player, faint = self.at[node], self.player(node), look == "pruned"
        hue = "grey" if player == CHANCE or not node.children else PLAYER_HUES[player % len(PLAYER_HUES)]
        fill = {"open": "open", "done": f"{hue}-soft" if node.children else "green-soft"}.get(look, "paper")
        style: dict[str, Any] = {"fill": fill, "stroke": "grey" if faint else hue, "dashed": faint, "tip": tip}
        style["width"] = 1 if faint else 2
        ink, label, half = "muted" if faint else "ink", self.names[node], self.leaf_width / 2
        if not node.children:
            shapes = [
                box(x - half, y - 0.36, 2 * half, 0.72, 0.1, **style),
                text(x, y, self.value_text(self.tree.utility(node)), 0.44, 2 * half - 0.06, ink, bold=look == "done"),
                line((x - half, y + 0.36), (x + half, y - 0.36), stroke="red", width=1.2) if faint else None,
                text(x, y + 0.62, label, 0.3, 2.2, "muted") if label else None,
            ]
        else:
            outward = 1 if x > self.at[self.tree.after(*node.path[:-1])][0] else -1  # clear of the edge from above
            aside = outward * (0.6 if player == MIN else 0.42)
            wide = self.tree.players and player != CHANCE
            shapes = [
                box(x - half - 0.1, y - 0.36, 2 * half + 0.2, 0.72, 0.36, **style)
                if wide
                else outline(player, x, y, **style),
                text(x, y, words, 0.4, 2 * half if wide else 1.25, bold=True, stroke=fill),
                text(x + aside, y - 0.54, label, 0.34, 2, "muted", align="left" if aside > 0 else "right"),
            ]
        self.film.draw(("node", node), shapes, layer=3)

    def edge(self, child: Node, look: str = "waiting", tip: str = "") -> None:
        """The edge above a node. `look` is also "chosen", or "cut" for the top of a pruned branch."""
        if not child.path:
            return
        ends = self.ends(child)
        colour, width = {"open": ("orange", 3.5), "chosen": ("path", 4), "done": ("ink", 1.5)}.get(look, ("grey", 1))
        shapes: list[Shapes] = [line(*ends, stroke=colour, width=width, dashed=look in ("cut", "pruned"))]
        if look == "cut":
            short = math.dist(*ends) < 1.3 and bool(child.children)  # the parent's tag hides most of such an edge
            x, y = self.along(child, 0.95 if short or self.words[child] else 0.68)
            shapes += [line((x - 0.14, y - d), (x + 0.14, y + d), stroke="red", width=3) for d in (0.14, -0.14)]
            shapes.append(disc(x, y, 0.25, tip=tip))
        self.film.draw(("edge", child), shapes[0])
        self.film.draw(("cross", child), shapes[1:], layer=5)
        if words := self.words[child]:
            (x, y), rows = self.along(child, 0.66), words.split("\n")
            w, h = 0.17 * max(map(len, rows)), 0.36 * len(rows)
            backing = box(x - w / 2, y - h / 2, w, h, 0.1, fill="paper")
            self.film.draw(("words", child), backing, text(x, y, words, 0.32), layer=2)

    def ends(self, child: Node) -> tuple[Point, Point]:
        parent = self.tree.after(*child.path[:-1])
        (x0, y0), (x1, y1) = self.at[parent], self.at[child]
        pointed = bool(child.children) and not self.tree.players and self.player(child) == MAX
        drop = 0.3 if self.tree.players else {MAX: 0.3, MIN: 0.68}.get(self.player(parent), 0.45)
        return (x0, y0 + drop), (x1, y1 - (0.7 if pointed else 0.3))

    def along(self, child: Node, share: float) -> Point:
        (x0, y0), (x1, y1) = self.ends(child)
        return x0 + share * (x1 - x0), y0 + share * (y1 - y0)

    def tag(self, node: Node, words: str, alarm: bool = False) -> None:
        """A small label under a node."""
        (x, y), half = self.at[node], min(0.98, 0.095 * len(words) + 0.1)
        y += {MAX: -0.06, MIN: 0.16}.get(self.player(node), 0.1)
        frame = box(x - half, y + 0.4, 2 * half, 0.42, 0.12, fill="red-soft" if alarm else "panel", width=1)
        shapes = frame._replace(stroke="red" if alarm else "rule"), text(x, y + 0.61, words, 0.32, 2.3 * half)
        self.film.draw(("tag", node), shapes, layer=4)

    def _edge_words(self, node: Node) -> str:
        parent = self.tree.after(*node.path[:-1])
        chance = bool(node.path) and self.player(parent) == CHANCE
        p = odds(1 / len(parent.children) if node.p is None else node.p) if chance else ""
        return "\n".join(filter(None, (node.edge, p, "" if node.reward is None else f"r = {show(node.reward)}")))


def show_tree(tree: Tree, title: str = "The game tree") -> Film:
    """A still picture of a tree, before any search."""
    film = TreePicture(tree, title).film
    film.alt = f"{title}, with the leaves {', '.join(show_value(tree.utility(n)) for n in tree.leaves[:40])}."
    return film
