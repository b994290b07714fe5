"""Items' attributes as columns, and the conditions and categories that rules make of them."""
