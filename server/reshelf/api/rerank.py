"""Selection among a program's own candidates: no site, and no fetch."""

from collections import Counter
from typing import Annotated, NotRequired

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, with_config
from typing_extensions import TypedDict  # pydantic needs this one on Python 3.11

from reshelf.api.context import new_router
from reshelf.app.rerank import MAX_HISTORY, rerank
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
    score: NotRequired[Annotated[float, Field(strict=True, allow_inf_nan=False)]]
    attributes: NotRequired[_Attributes | None]


class RerankRequest(Body):
    candidates: list[Candidate] = Field(max_length=MAX_CANDIDATES, fail_fast=True)
    rules: Rules | None = None
    seed: _Attributes | None = Field(None, description="What `same` and `within` compare with")
    history: list[_Attributes] | None = Field(
        None,
        max_length=MAX_HISTORY,
        fail_fast=True,
        description="The attributes of each item that the user liked, for `calibrate`",
    )
    spread: bool = Field(False, description="Whether quotas hold in proportion from the top")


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
    scores = [candidate["score"] for candidate in candidates if "score" in candidate]
    if 0 < len(scores) < len(candidates):
        raise BadInput("give every candidate a score, or none if they are in order")
    rows = [{"id": each["id"], **(each.get("attributes") or {})} for each in candidates]
    chosen = rerank(
        scores or None,
        rows,
        rules,
        seed=request.seed,
        history=request.history,
        spread=request.spread,
    )
    items = [candidates[index] for index in chosen.indices]
    return Reranked(items=items, unmet=chosen.unmet, notices=chosen.notices)
