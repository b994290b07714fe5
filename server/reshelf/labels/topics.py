"""Whether an item is about a topic, judged by the meaning of its title and its maker's name.

The subjects of `subjects.toml` and the topic itself compete for each item. The item's score is the
log-odds that the winner is the topic, or a subject that means much the same.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reshelf.labels.embedder import Embedder, Vectors
from reshelf.rules.text import Keywords
from reshelf.rules.vocabulary import Vocabulary

# Chosen on the tuning half of benchmarks/titles.py.
MAKER_WEIGHT = 0.5  # beside the title's 1
TEMPERATURE = 0.03
# The cosines between which a subject goes from being the topic's rival to being part of it.
LIKE_A_SUBJECT = (0.3, 0.7)
LIKE_A_BROAD_SUBJECT = 0.6  # the least cosine at which a topic stands for a whole family
LIKE_A_FAMILY = 0.5  # and at which it belongs to one
OWN_HANDICAP = 0.05  # or a rare word would win every title that fits no subject
TITLE_ALONE = 1.0  # how much surer a title must be without its maker
MAX_SCORE = 4.0  # where there are corrections, so that they can outweigh a sure guess
NEAR = -3.0  # the least score for the best of several topics, of which the reader expects one
SURE_SCORE = 3.0  # of a corrected item, and the least for a title that names the topic
CORRECTION_NOISE = 0.3

OTHER = "other"

_PARTS = re.compile(r"\s+(?:and|or|&)\s+|\s*[,/]\s*")


class Card(NamedTuple):
    """What an item is judged by. `maker` is empty if it is not known."""

    title: str
    maker: str = ""


def maker_in(attributes: Mapping[str, object]) -> str:
    """The name of an item's channel, artist, author or the like; the first, if it has several."""
    first = {k: v[0] if isinstance(v, list | tuple) and v else v for k, v in attributes.items()}
    texts = {name: value for name, value in first.items() if isinstance(value, str)}
    return texts.get(Vocabulary(dict.fromkeys(texts, "text")).role("maker") or "", "")


@cache
def topic_model(embed: Embedder) -> "TopicModel":
    subjects = (files(__package__) / "subjects.toml").read_text(encoding="utf-8")
    return TopicModel(embed, tomllib.loads(subjects))


class TopicModel:
    def __init__(self, embed: Embedder, subjects: Mapping[str, Sequence[str]]) -> None:
        self._embed = embed
        families = [[*broad.split(", "), *narrow] for broad, narrow in subjects.items()]
        sizes = list(map(len, families))
        self._edges = np.cumsum([0, *sizes])
        self._is_broad = np.array(
            [
                name not in narrow
                for family, narrow in zip(families, subjects.values(), strict=True)
                for name in family
            ]
        )
        vectors = embed([name for family in families for name in family])
        self._centre = vectors.mean(axis=0)
        self._subjects = _unit(vectors - self._centre)
        # A name alone is ambiguous, as "golf" is a car too, so it is drawn towards its family.
        self._families = _unit(np.add.reduceat(self._subjects, self._edges[:-1])).repeat(
            sizes, axis=0
        )
        self._rivals = _unit(self._subjects + self._families)

    def is_about(
        self, topic: str, cards: Sequence[Card], corrections: Mapping[Card, bool] = {}
    ) -> list[bool]:
        return [bool(score > 0) for score in self.scores(topic, cards, corrections)]

    def best_of(self, topics: Sequence[str], cards: Sequence[Card]) -> list[str]:
        """The topic that each card is most about, or `OTHER` if it is near none."""
        scores = np.array([self.scores(topic, cards) for topic in topics])
        return [topics[row.argmax()] if row.max() > NEAR else OTHER for row in scores.T]

    def scores(
        self, topic: str, cards: Sequence[Card], corrections: Mapping[Card, bool] = {}
    ) -> Vectors:
        """Above 0 for each card that is about the topic."""
        vectors = self._vectors(cards)
        scores = self._uncorrected(topic, cards, vectors)
        if not corrections:
            return scores
        # Kernel ridge regression on the errors: a correction moves the items that are like it.
        examples = list(corrections)
        known = self._vectors(examples)
        wanted = np.where(list(corrections.values()), SURE_SCORE, -SURE_SCORE)
        errors = wanted - self._uncorrected(topic, examples, known).clip(-MAX_SCORE, MAX_SCORE)
        noise = CORRECTION_NOISE * np.eye(len(examples))
        weights = np.linalg.solve(_kernel(examples, known, examples, known) + noise, errors)
        shifts = _kernel(cards, vectors, examples, known) @ weights
        return np.asarray(scores.clip(-MAX_SCORE, MAX_SCORE) + shifts, np.float32)

    def _vectors(self, cards: Sequence[Card]) -> Vectors:
        vectors = self._embed([card.title for card in cards])
        if made := [at for at, card in enumerate(cards) if card.maker]:
            vectors[made] += MAKER_WEIGHT * self._embed([cards[at].maker for at in made])
        # Titles have less in common with the subjects' names than those have with each other.
        return _unit(_unit(vectors) - self._centre / 2)

    def _uncorrected(self, topic: str, cards: Sequence[Card], vectors: Vectors) -> Vectors:
        parts = [part for part in _PARTS.split(topic) if part] or [topic]
        own = _unit(self._embed(parts) - self._centre)
        belonging = np.max([self._belonging(part) for part in own], axis=0)
        # The topic competes as the subjects do: drawn towards its family, if it has one.
        likeness = own @ self._subjects.T
        has_family = likeness.max(axis=1) >= LIKE_A_FAMILY
        own = _unit(own + has_family[:, None] * self._families[likeness.argmax(axis=1)])
        is_broad = belonging[self._is_broad].any()
        belonging = np.append(belonging, np.ones(len(own)))

        def log_odds(items: Vectors) -> Vectors:
            own_cosines = items @ own.T - OWN_HANDICAP * ~has_family
            odds = np.exp(np.hstack([items @ self._rivals.T, own_cosines]) / TEMPERATURE)
            return np.asarray(np.log(odds @ belonging) - np.log(odds @ (1 - belonging)), np.float32)

        # A maker's name must not outvote a clear title: a news channel's video may be about sport.
        titles = self._vectors([Card(card.title) for card in cards])
        scores = np.maximum(log_odds(vectors), log_odds(titles) - TITLE_ALONE)
        # A title that has "Trump" is about him, but one that has "Star Wars" is not about war.
        names = Keywords([] if is_broad else [topic])
        least = [SURE_SCORE if names.found_in(card.title) else -np.inf for card in cards]
        return np.asarray(np.maximum(scores, least), np.float32)

    def _belonging(self, topic: Vectors) -> Vectors:
        """How far each subject is part of the topic, from 0 to 1."""
        cosines = self._subjects @ topic
        belonging = np.interp(cosines, LIKE_A_SUBJECT, (0, 1))
        belonging[self._is_broad] = 0
        # "Sport" takes in every sport. "Baseball" is near to "sports" too, but nearer to one.
        for start, end in pairwise(self._edges):
            nearest = start + cosines[start:end].argmax()
            if self._is_broad[nearest] and cosines[nearest] >= LIKE_A_BROAD_SUBJECT:
                belonging[start:end] = 1
        return np.asarray(belonging, np.float32)


def _kernel(
    cards: Sequence[Card], vectors: Vectors, examples: Sequence[Card], known: Vectors
) -> Vectors:
    """How alike each card is to each example: in meaning, and by having the same maker."""
    makers = np.array([card.maker for card in cards])[:, None]
    same_maker = (makers == np.array([each.maker for each in examples])) & (makers != "")
    return np.asarray(np.maximum(vectors @ known.T, 0) ** 2 + same_maker, np.float32)


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
