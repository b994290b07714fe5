"""The published experiments, run through the product's own engine."""

import importlib
from types import ModuleType

from reshelf.errors import Unavailable


def extra(module: str) -> ModuleType:
    """A heavy package that only the experiments need."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Unavailable(
            f"The experiments need {module.partition('.')[0]}: install reshelf[lab]."
        ) from error
