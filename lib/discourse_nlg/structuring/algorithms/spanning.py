"""The best dependency tree under arc and root scores, by the Chu-Liu-Edmonds algorithm."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]


def best_tree(arcs: Scores, roots: Scores) -> list[int]:
    """Heads (from 1, the root's 0) of the best single-root tree: arcs [head, dependent], roots [n].

    Every tree has a root arc. If each one costs more than any choice of arcs could win back, the
    best tree has no second (Stanojević and Cohen 2021), so one run of the algorithm is exact.
    """
    scores = np.vstack([roots, arcs]).astype(np.float64)
    scores[0] -= 1 + len(roots) * np.ptp(scores)
    return _chu_liu_edmonds(scores)


def best_tree_among_roots(arcs: Scores, roots: Scores, candidates: int) -> list[int]:
    """Return the heads that the paper's decoder finds from `arcs` [head, dependent].

    It tries this many `candidates` with the best `roots` [n], and compares their trees' arcs alone.
    """
    trees = []
    for root in np.argsort(-roots, kind="stable")[:candidates]:
        only_root = np.where(np.arange(len(roots)) == root, 0.0, -np.inf)
        trees.append(_chu_liu_edmonds(np.vstack([only_root, arcs])))
    return max(trees, key=lambda heads: sum(arcs[h - 1, d] for d, h in enumerate(heads) if h))


def _chu_liu_edmonds(scores: Scores) -> list[int]:
    """Scores [1 + n, n], row 0 for the root. Contracts cycles in place: O(n²), and no recursion."""
    size = len(scores)
    graph = np.hstack([np.full((size, 1), -np.inf), scores])
    np.fill_diagonal(graph, -np.inf)
    # Row h, column g: the best arc from the unit h into the group of units g, and where it enters.
    entry = np.tile(np.arange(size), (size, 1))
    group = np.arange(size)
    heads = graph.argmax(axis=0)
    contractions = []
    settled = {0}
    for start in range(1, size):
        path: list[int] = []
        node = int(group[start])
        while node not in settled:
            if node not in path:
                path.append(node)
                node = int(group[heads[node]])
                continue
            cycle = path[path.index(node) :]
            del path[-len(cycle) :]
            contractions.append(
                (node, group.copy(), cycle, heads[cycle], entry[heads[cycle], cycle])
            )
            # Entering the cycle at a member means giving up that member's own arc.
            gains = graph[:, cycle] - graph[heads[cycle], cycle]
            entry[:, node] = entry[np.arange(size), np.array(cycle)[gains.argmax(axis=1)]]
            group[np.isin(group, cycle)] = node
            graph[:, node] = np.where(group == node, -np.inf, gains.max(axis=1))
            heads[node] = graph[:, node].argmax()
        settled.update(path)

    arc_into = {node: (heads[node], entry[heads[node], node]) for node in settled}
    for node, groups_before, cycle, cycle_heads, cycle_entries in reversed(contractions):
        head, dependent = arc_into[node]
        arc_into.update(zip(cycle, zip(cycle_heads, cycle_entries, strict=True), strict=True))
        arc_into[int(groups_before[dependent])] = (head, dependent)
    return [int(arc_into[unit][0]) for unit in range(1, size)]
