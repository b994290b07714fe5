"""Feeds: every list of cards on a site other than a shelf."""

from dataclasses import dataclass
from typing import Any, Self

from fastapi import BackgroundTasks, Response
from pydantic import BaseModel, Field, model_validator

from reshelf.api.context import ServiceDep, UrlQuery, json_response, new_router
from reshelf.app import feed_settings
from reshelf.app.feeds import Batch, FeedJudge, JudgedFeed
from reshelf.app.schemas import Body, Url
from reshelf.rules import parse_rules
from reshelf_scrapers import Item, Value

MAX_BATCHES = 50
MAX_CARDS = 5_000  # in all batches together

router = new_router("feeds")


class ShownItem(BaseModel):
    """An item of an earlier reply. Its other keys are ignored."""

    site: str
    id: str
    url: str
    title: str | None = None
    attributes: dict[str, Value] = {}


class FeedCard(Body):
    html: str | None = Field(None, description="A new card's markup, followed by its rows'")
    shown: ShownItem | None = Field(None, description="An earlier reply's item that is on show")

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if (self.html is None) == (self.shown is None):
            raise ValueError("a card needs either `html` or `shown`")
        return self


class FeedBatch(Body):
    feed: str = Field(max_length=100)
    cards: list[FeedCard] = Field(max_length=MAX_CARDS, description="In the order shown")
    context: str = Field("", description="The markup of the feed's `context` elements")
    reorder: bool = Field(False, description="Whether the new cards may change places")


class FeedsToJudge(Body):
    url: Url
    html: str | None = Field(None, min_length=1, description="The whole page")
    batches: list[FeedBatch] | None = Field(
        None, max_length=MAX_BATCHES, description="Instead of `html`: only the new cards"
    )
    lang: str = Field("", max_length=100, description="The language of the batches' page")
    rules: dict[str, Any] | None = Field(None, description="Default: those stored for the site")
    use_history: bool = Field(True, description="Whether the stored history counts")
    remember: bool = Field(True, description="If false, nothing at all is stored")

    @model_validator(mode="after")
    def _has_cards(self) -> Self:
        if (self.html is None) == (self.batches is None):
            raise ValueError("needs either `html` or `batches`")
        if sum(len(batch.cards) for batch in self.batches or ()) > MAX_CARDS:
            raise ValueError(f"the batches may hold {MAX_CARDS:,} cards at most")
        return self


class FeedState(Body):
    on: bool


@dataclass(frozen=True, slots=True)
class JudgedFeeds:
    feeds: list[JudgedFeed]


@router.get("/feeds")
def feeds_at(url: UrlQuery, service: ServiceDep) -> feed_settings.FeedsAt:
    """The feeds at an address, with their selectors and whether any rule acts on them."""
    return feed_settings.feeds_at(service, url)


@router.post("/feeds", response_model=JudgedFeeds)
def judge_feeds(body: FeedsToJudge, service: ServiceDep, later: BackgroundTasks) -> Response:
    """Each card of a page's feeds, kept or hidden by the rules, with the reason."""
    rules = None if body.rules is None else parse_rules(body.rules)
    judge = FeedJudge(service, body.url, rules, body.use_history)
    feeds = judge.page(body.html) if body.html else []
    for batch in body.batches or ():
        cards = [
            Item(**dict(card.shown)) if card.shown else card.html or "" for card in batch.cards
        ]
        feeds.append(judge.batch(Batch(batch.feed, cards, batch.context, batch.reorder), body.lang))
    if body.remember and body.html:
        judge.remember()
    elif body.remember:
        later.add_task(judge.remember)  # cards that are waiting to be shown must not wait for this
    return json_response(JudgedFeeds(feeds))


@router.get("/sites/{host}/feeds")
def list_feeds(host: str, service: ServiceDep) -> list[feed_settings.FeedSwitch]:
    """The site's feeds, and whether each is on."""
    return feed_settings.switches(service, host)


@router.put("/sites/{host}/feeds/{name}")
def switch_feed(
    host: str, name: str, state: FeedState, service: ServiceDep
) -> feed_settings.FeedSwitch:
    """Switch a feed on or off. One that is off is left untouched."""
    return feed_settings.switch(service, host, name, state.on)
