"""The default search's weights. `python -m benchmarks.fit_weights` writes this file."""

NEARNESS = {
    "diffusion": 0.47,
    "support": 0.4,
    "on_picks_pages": 0.56,
    "listed_with_seed": 0.31,
    "lists_seed": 0.63,
    "shared_list": 0.18,
    "attributes": 0.12,
    "attributes_early": 0.37,
    "seed_attributes": 0.12,
    "company": 0.25,
    "title": 0.14,
    "unlinked": 1.64,
    "catalogue": 1.71,
}
NEXT_PAGE = {
    "nearness": 0.71,
    "in_group": 0.77,
    "group_share": 0.69,
    "on_shelf": 0.42,
    "times_listed": -0.42,
    "near_listers": -0.24,
    "on_picks_pages": -1.38,
    "picked": 1.22,
}
