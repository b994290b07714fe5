"""Catalogues: items on the reader's disk, with their attributes and how alike they are."""
