"""Rating models whose predictions can be made independent of a sensitive value."""

from reshelf.ratings.data import Ratings
from reshelf.ratings.evaluation import Result, evaluate, ks, ks_floor
from reshelf.ratings.files import read
from reshelf.ratings.model import Model, fit
from reshelf.ratings.saving import load, save
from reshelf.ratings.settings import Settings

__all__ = [
    "Model",
    "Ratings",
    "Result",
    "Settings",
    "evaluate",
    "fit",
    "ks",
    "ks_floor",
    "load",
    "read",
    "save",
]
