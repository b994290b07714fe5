"""The default search's weights. `python -m benchmarks.fit_weights` writes this file."""

NEARNESS = {
    "diffusion": 0.49,
    "support": 0.35,
    "on_picks_pages": 0.53,
    "listed_with_seed": 0.55,
    "lists_seed": 0.64,
    "shared_list": 0.11,
    "is_read": -0.16,
    "attributes": 0.17,
    "seed_attributes": 0.08,
    "company": 0.23,
    "title": 0.16,
    "unlinked": 1.71,
    "catalogue": 1.74,
}
NEXT_PAGE = {
    "nearness": 0.44,
    "in_group": 0.53,
    "group_share": 0.63,
    "on_shelf": 0.63,
    "times_listed": -0.28,
    "on_picks_pages": -1.04,
    "attributes": 0.1,
    "seed_attributes": 0.02,
    "near_cut": 1.36,
    "in_group_listed": -0.36,
}
