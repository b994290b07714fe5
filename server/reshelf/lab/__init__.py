"""The published experiments, run through the product's own engine."""

import importlib
from types import ModuleType

from reshelf.errors import Unavailable

INSTALL_LAB = 'in Reshelf\'s source folder, run `uv tool install ".[lab]"`'


def extra(module: str) -> ModuleType:
    """A heavy package that only the experiments need."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise Unavailable(f"The experiments need {package}: {INSTALL_LAB}") from error
