"""Restock a site's related items by your own rules."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reshelf.app.rerank import rerank

__all__ = ["rerank"]


def __getattr__(name: str) -> object:
    # numpy and pydantic load on first use, so that the command line starts quickly.
    if name != "rerank":
        raise AttributeError(f"module 'reshelf' has no attribute {name!r}")
    from reshelf.app.rerank import rerank

    globals()[name] = rerank
    return rerank
