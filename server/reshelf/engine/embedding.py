"""Coordinates from lists alone, by local ordinal embedding (Terada and von Luxburg, 2014).

Each item should lie nearer to all that it lists than to any item that it does not, its *rivals*.
The published loss has a term for every rival. Here the nearest rivals count exactly and a weighted
sample stands for the rest, so time and memory grow with the links and not with the items squared.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

Points: TypeAlias = NDArray[np.float64]
Graph: TypeAlias = "csr_array[np.float32, tuple[int, int]]"
Loss: TypeAlias = Callable[[Points], tuple[float, Points]]

MARGIN = 1.0  # only sets the unit of length
PIVOTS = 100
NEAR_RIVALS = 20  # beyond the length of a usual list
SAMPLED_RIVALS = 24
ROUNDS = 8  # rivals are chosen afresh for each
STEPS = 20
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, slots=True)
class Embedding:
    """A row for each item. Parts are numbered from the largest; no list joins two of them."""

    ids: list[str]
    points: Points
    parts: NDArray[np.intp]

    def distances_from(self, item_id: str) -> Points:
        """The distance to each item, which is infinite for those in another part."""
        row = self.ids.index(item_id)
        distances = np.linalg.norm(self.points - self.points[row], axis=1)
        return np.where(self.parts == self.parts[row], distances, np.inf)


def embed(lists: Mapping[str, Sequence[str]], dimensions: int = 2) -> Embedding:
    """Place every item that has a list or is on one. The same lists give the same points."""
    ids, graph = link_graph(lists)
    labels = connected_components(graph, directed=False)[1]
    sizes = np.bincount(labels)
    parts = np.argsort(np.argsort(-sizes, kind="stable"))[labels]
    order = np.argsort(parts, kind="stable")
    blocks = graph[order][:, order]
    sizes = np.sort(sizes)[::-1]
    points = np.zeros((len(ids), dimensions))
    for size, end, centre in zip(sizes, np.cumsum(sizes), _centres(sizes), strict=True):
        rows = slice(end - size, end)
        part = blocks[rows, rows]
        if np.count_nonzero(np.diff(part.indptr)) > 1:
            placed = refine(part, hop_start(part, dimensions))
        else:
            placed = _spiral(part, dimensions)
        placed -= placed.mean(axis=0)
        placed *= np.sqrt(size) / (np.abs(placed).max() or 1.0)
        placed[:, :2] += centre
        points[order[rows]] = placed
    return Embedding(ids, points, parts)


def link_graph(lists: Mapping[str, Sequence[str]]) -> tuple[list[str], Graph]:
    """The items' ids, and a matrix with 1 where the row's item lists the column's."""
    rows = {item_id: row for row, item_id in enumerate(lists)}
    sources, targets = [], []
    for source, (item_id, listed) in enumerate(lists.items()):
        for other in dict.fromkeys(listed):
            if other != item_id:
                sources.append(source)
                targets.append(rows.setdefault(other, len(rows)))
    links = np.array(sources, np.int32), np.array(targets, np.int32)
    ones = np.ones(len(sources), np.float32)
    return list(rows), csr_array((ones, links), shape=(len(rows), len(rows)))


def hop_start(graph: Graph, dimensions: int = 2) -> Points:
    """Pivot MDS of hop counts in a connected graph. A random start would leave the map folded."""
    size = graph.shape[0]
    random = np.random.default_rng(0)
    pivots = random.permutation(size)[:PIVOTS]
    both_ways = (graph + graph.T).tocsr()
    # A few at a time, since other threads wait while one call runs.
    batches = np.array_split(pivots, min(1 + graph.nnz // 5_000, len(pivots)))
    squares = np.vstack([dijkstra(both_ways, indices=b, unweighted=True) for b in batches]) ** 2
    # Centring on the pivots' own means makes this classical MDS for them, whatever their spread.
    squares -= squares[:, pivots].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh(-0.5 * squares[:, pivots])
    axes = np.flatnonzero(values > 1e-9)[::-1][:dimensions]
    # The jitter parts items that are on the very same lists.
    points = random.normal(scale=0.05, size=(size, dimensions))
    points[:, : len(axes)] -= 0.5 * squares.T @ (vectors[:, axes] / np.sqrt(values[axes]))
    return points


def refine(graph: Graph, start: Points) -> Points:
    """Lower the ordinal loss of a connected graph from these starting points."""
    random = np.random.default_rng(0)
    first = ordinal_loss(graph, start, random)
    unit = MARGIN / np.std(start)
    points: Points = min(
        (start * unit * 2.0**power for power in range(-1, 9)), key=lambda p: first(p)[0]
    )
    for _ in range(ROUNDS):
        loss = ordinal_loss(graph, points, random)
        found = minimize(
            loss, points.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
        )
        points = found.x.reshape(start.shape)
        if found.nit < 2:
            break
    return points


def ordinal_loss(graph: Graph, points: Points, random: np.random.Generator) -> Loss:
    """The loss and its flat gradient as a function of the points, with rivals chosen at these."""
    size, dimensions = points.shape
    lengths = np.diff(graph.indptr)
    listers = np.flatnonzero(lengths)
    lister_of_link = np.repeat(np.arange(len(listers)), lengths[listers])
    rivals, weights = _rivals(graph, points, listers, random)
    links = graph.nnz
    sum_by_lister = csr_array((np.ones(links, np.float32), (lister_of_link, np.arange(links))))
    # One row for each pair whose distance matters: links first, then rivals.
    heads = np.concatenate([listers[lister_of_link], np.repeat(listers, rivals.shape[1])])
    tails = np.concatenate([graph.indices, rivals.ravel()])
    signs = np.tile(np.array([1, -1], np.float32), len(heads))
    starts = np.arange(0, len(signs) + 1, 2)
    pairs = csr_array(
        (signs, np.column_stack([heads, tails]).ravel(), starts), shape=(len(heads), size)
    )
    spread = pairs.T
    link_weights = weights[lister_of_link]

    def loss(flat: Points) -> tuple[float, Points]:
        gaps = pairs @ flat.reshape(size, dimensions).astype(np.float32)
        distances = np.sqrt(np.einsum("ij,ij->i", gaps, gaps) + 1e-10)
        hinges = distances[links:].reshape(rivals.shape)[lister_of_link]
        np.subtract(distances[:links, None] + MARGIN, hinges, out=hinges)
        np.maximum(hinges, 0, out=hinges)
        weighted = hinges * link_weights
        pulls = np.concatenate([np.einsum("ij->i", weighted), -(sum_by_lister @ weighted).ravel()])
        gaps *= (2 * pulls / distances)[:, None]
        total = np.einsum("ij,ij->i", weighted, hinges).sum(dtype=np.float64)
        return float(total), (spread @ gaps).ravel().astype(np.float64)

    return loss


def _rivals(
    graph: Graph, points: Points, listers: NDArray[np.intp], random: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """For each item with a list, its rivals and how many items each of them stands for."""
    size = len(points)
    near = NEAR_RIVALS + graph.nnz // len(listers)
    if size <= near + SAMPLED_RIVALS:
        rivals = np.tile(np.arange(size), (len(listers), 1))
        weights = np.ones(rivals.shape, np.float32)
    else:
        nearest = np.asarray(KDTree(points).query(points[listers], near)[1])
        sampled = random.integers(size, size=(len(listers), SAMPLED_RIVALS))
        rivals = np.hstack([nearest, sampled])
        weights = np.ones(rivals.shape, np.float32)
        counted = (sampled[:, :, None] == nearest[:, None, :]).any(axis=2)
        weights[:, near:] = np.where(counted, 0, size / SAMPLED_RIVALS)
    owners = np.repeat(listers, rivals.shape[1])
    listed = graph[owners, rivals.ravel()].reshape(rivals.shape) > 0
    weights[listed | (rivals == listers[:, None])] = 0
    # Those that turned out to be no rivals need not take part in every step.
    used = np.argsort(weights == 0, kind="stable")[:, : max((weights > 0).sum(axis=1).max(), 1)]
    return np.take_along_axis(rivals, used, 1), np.take_along_axis(weights, used, 1)


def _spiral(graph: Graph, dimensions: int) -> Points:
    """One list says nothing of how its items lie, so they circle the item that lists them."""
    turns = np.argsort(np.argsort(np.diff(graph.indptr) == 0, kind="stable"))
    places = np.sqrt(turns) * np.exp(1j * GOLDEN_ANGLE * turns)
    points = np.zeros((len(turns), dimensions))
    points[:, :2] = np.column_stack([places.real, places.imag])
    return points


def _centres(sizes: NDArray[np.intp]) -> list[Points]:
    """Rows of squares, one for each part, with areas by size and a gap between them."""
    sides = 2.5 * np.sqrt(sizes)
    width = 1.3 * np.linalg.norm(sides)
    centres = []
    left = top = height = 0.0
    for side in sides:
        if left + side > width:
            left, top, height = 0.0, top + height, 0.0
        centres.append(np.array([left + side / 2, top + side / 2]))
        left, height = left + side, max(height, side)
    return centres
