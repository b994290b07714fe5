"""Why each item is on a list, and why a rule is unmet."""
