"""Selection among a program's own candidates: no site, and no fetch."""

from collections import Counter
from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, with_config
from typing_extensions import TypedDict  # pydantic needs this one on Python 3.11

from reshelf.api.context import new_router
from reshelf.app.rerank import columns_used, rerank
from reshelf.app.schemas import Body
from reshelf.engine.outcome import Notice, Unmet
from reshelf.errors import BadInput
from reshelf.rules import Rules

MAX_CANDIDATES = 100_000

router = new_router("shelves")

_Scalar = StrictStr | bool | StrictInt | float
_Attributes = dict[StrictStr, _Scalar | list[_Scalar] | None]


@with_config(ConfigDict(extra="forbid"))
class Candidate(TypedDict):
    id: StrictStr | StrictInt
    score: Annotated[float, Field(strict=True, allow_inf_nan=False)]
    attributes: NotRequired[_Attributes | None]


class RerankRequest(Body):
    candidates: list[Candidate] = Field(max_length=MAX_CANDIDATES, fail_fast=True)
    rules: Rules | None = None
    seed: _Attributes | None = Field(None, description="What `same` and `within` compare with")


class Reranked(BaseModel):
    items: list[Candidate]
    unmet: list[Unmet]
    notices: list[Notice]


@router.post("/rerank")
def rerank_candidates(request: RerankRequest) -> Reranked:
    """The best candidates that the rules allow, in order. `k` defaults to 10."""
    candidates, rules = request.candidates, request.rules or Rules()
    for key, times in Counter(candidate["id"] for candidate in candidates).most_common(1):
        if times > 1:
            raise BadInput(f"{times} candidates have the id {key!r}")
    rows = [candidate.get("attributes") or {} for candidate in candidates]
    present = set[str]().union(*rows)
    # The other columns are never read: only their names are, to suggest the nearest.
    columns: dict[str, list[Any]] = {name: [] for name in present}
    for name in columns_used(rules, present):
        columns[name] = [row.get(name) for row in rows]
    if "id" not in present:
        columns["id"] = [candidate["id"] for candidate in candidates]
    scores = [candidate["score"] for candidate in candidates]
    chosen = rerank(scores, columns, rules, seed=request.seed)
    items = [candidates[index] for index in chosen.indices]
    return Reranked(items=items, unmet=chosen.unmet, notices=chosen.notices)
