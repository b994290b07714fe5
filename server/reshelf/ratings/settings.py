"""Which model to fit, and how. The defaults suit any table and any rating scale."""

import math
from dataclasses import dataclass

from reshelf.errors import BadInput
from reshelf.ratings.independence import TERMS

MODELS = ("pmf", "pmf-r", "lcm", "lcm-1", "lcm-2")
MAX_FACTORS = 64
MAX_ETA = 1e6


@dataclass(frozen=True, slots=True)
class Settings:
    model: str = "pmf"
    term: str = "mi-normal"
    eta: float = 100.0  # the term's weight
    factors: int | None = None  # or latent classes
    penalty: float | None = None  # PMF's lambda (default: learnt), or LCM's alpha (default: 1)
    seed: int = 0

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise BadInput(f"No model is called {self.model!r}. Choose {', '.join(MODELS)}.")
        if self.term not in TERMS:
            raise BadInput(f"No term is called {self.term!r}. Choose {', '.join(TERMS)}.")
        if not 0 <= self.eta <= MAX_ETA:
            raise BadInput(f"eta must be from 0 to {MAX_ETA:,.0f}, not {self.eta}.")
        if self.factors is not None and not 1 <= self.factors <= MAX_FACTORS:
            raise BadInput(f"factors must be from 1 to {MAX_FACTORS}, not {self.factors}.")
        if self.penalty is not None and not 0 < self.penalty < math.inf:
            raise BadInput(f"penalty must be a number above 0, not {self.penalty}.")
        if self.seed < 0:
            raise BadInput(f"seed must be 0 or more, not {self.seed}.")

    @property
    def by_group(self) -> bool:
        """Whether the model holds parameters for each sensitive value."""
        return self.model not in ("pmf", "lcm")

    @property
    def label(self) -> str:
        return f"pmf-r {self.term}" if self.model == "pmf-r" else self.model
