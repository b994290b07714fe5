"""A film site to try Reshelf on, with its scraper and starter rules."""

from reshelf.demo.site import DemoSite, demo_site

STARTER_RULES = {
    "k": 10,
    "quotas": [
        {"attribute": "year", "max": 1989, "at_least": 5},
        {"attribute": "year", "min": 1990, "at_least": 5},
    ],
}

__all__ = ["STARTER_RULES", "DemoSite", "demo_site"]
