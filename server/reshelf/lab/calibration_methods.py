"""The published calibration methods, to compare with ours.

Each takes the candidates' scores, their shares in each category (a row each), the target shares,
the list's length and lambda, and gives the chosen candidates in order.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, LinearConstraint, milp

from reshelf.engine.attributes.categories import SMOOTHING
from reshelf.engine.attributes.columns import Floats, Ints
from reshelf.engine.select.objective import slot_weights, x_log_x
from reshelf.lab import extra

FLOW_COST_UNIT = 1e-9  # OR-Tools takes whole numbers


def smoothed(target: Floats) -> Floats:
    return (1 - SMOOTHING) * target + SMOOTHING / len(target)


def kl(mix: Floats, target: Floats) -> float:
    """KL(q || p), which the flow and Reshelf aim at."""
    return float(x_log_x(mix).sum() - mix @ np.log(smoothed(target)))


def reverse_kl(mixes: Floats, target: Floats) -> Floats:
    """KL(p || q) with Steck's smoothing, for one mix or for a matrix with one mix per row."""
    liked = target > 0
    blend = (1 - SMOOTHING) * mixes[..., liked] + SMOOTHING * target[liked]
    return np.asarray(np.log(target[liked] / blend) @ target[liked])


def greedy(scores: Floats, shares: Floats, target: Floats, k: int, strength: float) -> Ints:
    """Steck (2018)."""
    chosen: list[int] = []
    for length in range(1, k + 1):
        mixes = (shares[chosen].sum(axis=0) + shares) / length
        gains = (1 - strength) * scores - strength * reverse_kl(mixes, target)
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
    return np.array(chosen)


def mip(scores: Floats, shares: Floats, target: Floats, k: int, strength: float) -> Ints:
    """Seymen, Abdollahpouri and Malthouse (2021): a weighted total variation, not KL."""
    sizes, gaps = shares.shape, np.eye(len(target))
    is_item = np.repeat([1, 0], sizes)
    result = milp(
        np.concatenate([-(1 - strength) * scores, strength / 2 * (1 + target)]),
        integrality=is_item,
        bounds=Bounds(0, np.repeat([1, np.inf], sizes)),
        constraints=[
            LinearConstraint(is_item, k, k),
            LinearConstraint(np.hstack([shares.T, gaps]), lb=k * target),
            LinearConstraint(np.hstack([shares.T, -gaps]), ub=k * target),
        ],
    )
    chosen = np.flatnonzero(np.asarray(result.x)[: len(scores)] > 0.5)
    return chosen[(-scores[chosen]).argsort(kind="stable")]


def flow(scores: Floats, shares: Floats, target: Floats, k: int, strength: float) -> Ints:
    """Abdollahpouri et al. (2023): their network on OR-Tools, with our slot weights."""
    size, count = shares.shape
    source, sink = 0, 1
    slots, entries, exits, steps = np.split(
        np.arange(2, 2 + k + 2 * size + count * k), np.cumsum([k, size, size])
    )
    items, categories = shares.nonzero()
    fractions = np.arange(k + 1) / k
    divergence = x_log_x(fractions) - np.outer(np.log(smoothed(target)), fractions)
    layers: list[tuple[ArrayLike, ArrayLike, ArrayLike]] = [
        (slots[:, None], entries, -(1 - strength) * np.outer(slot_weights(k), scores)),
        (source, slots, 0),
        (entries, exits, 0),
        (exits[items, None], steps.reshape(count, k)[categories], 0),
        (steps, sink, strength * np.diff(divergence).ravel()),
    ]
    tails, heads, costs = (
        np.concatenate([part.ravel() for part in parts])
        for parts in zip(*(np.broadcast_arrays(*layer) for layer in layers), strict=True)
    )
    network = extra("ortools.graph.python.min_cost_flow").SimpleMinCostFlow()
    arcs = network.add_arcs_with_capacity_and_unit_cost(
        tails, heads, np.ones_like(tails), np.rint(costs / FLOW_COST_UNIT).astype(np.int64)
    )
    network.set_node_supply(source, k)
    network.set_node_supply(sink, -k)
    if (status := network.solve()) != network.OPTIMAL:
        raise RuntimeError(f"OR-Tools did not solve the network: {status}")
    return np.asarray(network.flows(arcs[: k * size]).reshape(k, size).argmax(axis=1))
