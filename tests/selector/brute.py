"""The objective and the quotas written out plainly, and the best list found by trying all."""

import math
import random
from collections import Counter
from itertools import combinations


def values_of(cell):
    return [] if cell is None else cell if isinstance(cell, list) else [cell]


def objective(chosen, scores, columns, rules, slots=None):
    shift = min(0, *scores)
    top = max(scores) - shift or 1
    weights = [1 / math.log2(j + 2) for j in range(slots or len(chosen))]
    ranked = sorted((scores[i] for i in chosen), reverse=True)
    relevance = sum(w * (s - shift) / top for w, s in zip(weights, ranked, strict=False))
    relevance /= sum(weights) or 1
    if "calibrate" not in rules:
        return relevance
    rule = rules["calibrate"]
    cells = [values_of(cell) or [None] for cell in columns[rule["attribute"]]]
    count = len({value for cell in cells for value in cell} | set(rule["to"]))
    mix = Counter()
    for i in chosen:
        for value in cells[i]:
            mix[value] += 1 / len(cells[i]) / len(chosen)
    total = sum(rule["to"].values())
    divergence = sum(
        q * math.log(q / (0.99 * rule["to"].get(value, 0) / total + 0.01 / count))
        for value, q in mix.items()
    )
    return (1 - rule["strength"]) * relevance - rule["strength"] * divergence


def counts(chosen, columns, quota):
    cells = [values_of(columns[quota["attribute"]][i]) for i in chosen]
    if quota.get("each"):
        found = Counter(value for cell in cells for value in cell)
        return [found[value] for value in quota.get("values", found)]
    if "is" in quota:
        return [sum(quota["is"] in cell for cell in cells)]
    return [sum(quota["min"] <= value <= quota["max"] for cell in cells for value in cell)]


def keeps_caps(chosen, columns, rules):
    return not any(
        any(count > quota.get("at_most", math.inf) for count in counts(chosen, columns, quota))
        or (
            quota.get("at_most") == 0
            and any(columns[quota["attribute"]][i] is None for i in chosen)
        )
        for quota in rules.get("quotas", [])
    )


def shortfall(chosen, columns, rules):
    return sum(
        max(0, quota.get("at_least", 0) - count)
        for quota in rules.get("quotas", [])
        for count in counts(chosen, columns, quota)
    )


def merit(chosen, scores, columns, rules):
    value = objective(chosen, scores, columns, rules)
    return -shortfall(chosen, columns, rules), len(chosen), value


def best_merit(scores, columns, rules):
    return max(
        merit(chosen, scores, columns, rules)
        for size in range(rules["k"] + 1)
        for chosen in combinations(range(len(scores)), size)
        if keeps_caps(chosen, columns, rules)
    )


def random_case(seed, size=9, k=4, quotas=3, calibrate=None):
    rng = random.Random(seed)
    size, k = rng.randint(size // 2, size), rng.randint(1, k)
    draw = rng.choice([rng.random, lambda: rng.gauss(0, 3), lambda: rng.randint(0, 3)])
    scores = [draw() for _ in range(size)]

    def column(cell):
        return [None if rng.random() < 0.1 else cell() for _ in range(size)]

    columns = {
        "genre": column(lambda: rng.choice("abcd")),
        "channel": column(lambda: rng.choice("wxyz")),
        "tags": column(lambda: rng.sample("abcde", rng.randint(1, 3))),
        "year": column(lambda: rng.randint(0, 9)),
    }
    rules = {"k": k, "quotas": [_random_quota(rng, k) for _ in range(rng.randint(0, quotas))]}
    if calibrate:
        rules["calibrate"] = {
            "attribute": calibrate,
            "to": {name: rng.random() for name in rng.sample("abcdef", rng.randint(1, 5))},
            "strength": rng.choice([0.1, 0.5, 0.9, 1, rng.random()]),
        }
    return scores, columns, rules


def _random_quota(rng, k):
    low = rng.randint(0, 6)
    quota = rng.choice(
        [
            {"attribute": "year", "min": low, "max": low + rng.randint(1, 6)},
            {"attribute": rng.choice(["genre", "tags"]), "is": rng.choice("abc")},
            {"attribute": "channel", "each": True, "values": rng.sample("wxyz", 2)},
            {"attribute": rng.choice(["channel", "tags"]), "each": True},
        ]
    )
    least, most = sorted([rng.randint(0, k), rng.randint(1, k)])
    if quota.get("each") and "values" not in quota:
        return quota | {"at_most": rng.randint(1, max(2, k // 3))}
    both = {"at_least": least, "at_most": most}
    return quota | rng.choice([{"at_least": most}, {"at_least": least}, {"at_most": least}, both])
