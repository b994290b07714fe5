"""`about` on real video titles: F1 before and after corrections, speed, and other languages."""

import argparse
import csv
import random
import statistics
import time
import tomllib
import zlib
from pathlib import Path

import numpy as np

from benchmarks.report import header, row, verdict
from reshelf.home import Home
from reshelf.labels import embedder
from reshelf.labels.topics import Card, TopicModel, topic_model

TARGETED = ("news and politics", "sports", "music")
TARGETS = {"F1": 0.65, "corrected": 0.72, "ms": 150}
CORRECTIONS = 10
READERS = 20
MIN_TITLES = 10  # of a category


def videos(data):
    """Cards, their categories, and which are held out. The constants were chosen on the others."""
    with (data / "youtube-titles/titles.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    cards = [Card(each["title"], each["channel"]) for each in rows]
    categories = np.array([each["category"].lower().replace("&", "and") for each in rows])
    return cards, categories, np.array([zlib.crc32(c.maker.encode()) % 2 == 1 for c in cards])


def f1(marked, truth):
    return 2 * np.sum(marked & truth) / max(marked.sum() + truth.sum(), 1)


def after_corrections(model, topic, cards, truth, seed):
    """A reader meets the cards in a random order, and corrects the first ten wrong guesses.

    Gives the F1 on the cards that were not corrected: with the corrections, and without them.
    """
    order = random.Random(seed).sample(range(len(cards)), len(cards))
    first = marked = model.scores(topic, cards) > 0
    corrections, rest = {}, np.ones(len(cards), bool)
    for at in order:
        if marked[at] != truth[at] and len(corrections) < CORRECTIONS:
            corrections[cards[at]], rest[at] = bool(truth[at]), False
            marked = model.scores(topic, cards, corrections) > 0
    return f1(marked[rest], truth[rest]), f1(first[rest], truth[rest])


def quality(model, cards, categories, held_out):
    header(
        "topic",
        "titles",
        "F1, all",
        "F1, held out",
        "after ten corrections",
        "same titles, without",
    )
    held = [card for card, keep in zip(cards, held_out, strict=True) if keep]
    results = {}
    for topic in [*TARGETED, *sorted(set(categories) - set(TARGETED))]:
        truth = categories == topic
        if truth.sum() >= MIN_TITLES:
            marked = model.scores(topic, cards) > 0
            runs = [
                after_corrections(model, topic, held, truth[held_out], n) for n in range(READERS)
            ]
            both = f1(marked, truth), f1(marked[held_out], truth[held_out])
            results[topic] = [*both, *np.mean(runs, axis=0)]
            row(topic, truth.sum(), *(f"{each:.2f}" for each in results[topic]))
    means = np.mean([results.pop(topic) for topic in TARGETED], axis=0)
    row("mean of the first three", "", *(f"{each:.3f}" for each in means))
    row("mean of the others", "", *(f"{x:.3f}" for x in np.mean([*results.values()], axis=0)))
    print(f"\nF1 of {TARGETS['F1']}: {verdict(means[1] >= TARGETS['F1'])}.", end=" ")
    print(f"{TARGETS['corrected']} after corrections: {verdict(means[2] >= TARGETS['corrected'])}.")


def unlisted(embed, cards, categories):
    """What a broad topic gets if the list of subjects has nothing of its kind."""
    subjects = tomllib.loads(Path(embedder.__file__).with_name("subjects.toml").read_text("utf-8"))
    header("topic, with its subjects taken off the list", "F1, all")
    for topic in TARGETED:
        rest = {name: each for name, each in subjects.items() if name not in topic.split()}
        marked = TopicModel(embed, rest).scores(topic, cards) > 0
        row(topic, f"{f1(marked, categories == topic):.2f}")


def speed(folder, cards, earlier):
    """With a newly loaded model, so that no title is remembered. `earlier` had other batches."""
    start = time.process_time()
    model = topic_model(embedder.Embedder(folder))
    loading, times, changed = time.process_time() - start, [], 0
    for at in range(0, len(cards) - 99, 100):
        start = time.process_time()
        marked = model.scores(TARGETED[0], cards[at : at + 100]) > 0
        times.append(1000 * (time.process_time() - start))
        changed += np.sum(marked != (earlier.scores(TARGETED[0], cards[at : at + 100]) > 0))
    median = statistics.median(times)
    print(f"\n100 new titles: {median:.0f} ms of CPU, {verdict(median < TARGETS['ms'])}.", end=" ")
    print(
        f"Loading: {loading:.2f} s. In other batches, {changed} of {len(times)}00 answers differ."
    )


def languages(model):
    """The same model-written and model-labelled titles in each language, with English topics."""
    titles = tomllib.loads(Path(__file__).with_name("titles.toml").read_text("utf-8"))
    header("language", "titles", "mean F1")
    for language, by_topic in titles.items():
        cards = [Card(title) for each in by_topic.values() for title in each]
        labels = np.array([topic for topic, each in by_topic.items() for _ in each])
        scores = [f1(model.scores(topic, cards) > 0, labels == topic) for topic in TARGETED]
        row(language, len(cards), f"{np.mean(scores):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds youtube-titles")
    cards, categories, held_out = videos(parser.parse_args().data)
    models = Home().models
    if (embed := embedder.installed(models)) is None:
        parser.error(embedder.no_model())
    model = topic_model(embed)
    quality(model, cards, categories, held_out)
    unlisted(embed, cards, categories)
    speed(models / embedder.FOLDER, cards, model)
    languages(model)


if __name__ == "__main__":
    main()
