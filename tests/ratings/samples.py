"""Invented ratings with a known structure."""

import numpy as np

from reshelf.ratings import Ratings


def columns(count=6000, users=150, items=80, groups=2, noise=0.3, seed=0):
    """Two tastes, plus a level and a spread that grow with the item's group."""
    random = np.random.default_rng(seed)
    user, item = random.integers(users, size=count), random.integers(items, size=count)
    tastes, traits = random.normal(size=(users, 2)), random.normal(size=(items, 2))
    liking = 0.5 * (tastes[user] * traits[item]).sum(axis=1) + random.normal(0, 0.5, items)[item]
    liking += random.normal(0, 0.5, users)[user]
    group = item % groups
    rating = 3 + 0.6 * group + (0.6 + 0.3 * group) * liking + random.normal(0, noise, count)
    return user, item, rating, group


def sample(stars=False, **options):
    user, item, rating, group = columns(**options)
    return Ratings.of(user, item, rating.round().clip(1, 5) if stars else rating).grouped(group)


def write_table(path, header="user,item,rating,era", **options):
    rows = (
        f"u{user},i{item},{rating:.1f},{('old', 'new', 'odd')[group]}"
        for user, item, rating, group in zip(*columns(**options), strict=True)
    )
    path.write_text("\n".join([header, *rows]) + "\n")
    return path
