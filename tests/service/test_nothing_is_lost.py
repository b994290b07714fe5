"""Edits, presets, undo, imports, restores and forgets lose only what was asked to go."""

import io
import itertools
import json
import random
from types import SimpleNamespace

import pytest

from reshelf.app import backup, forgetting, history, labels, rule_presets, rules
from reshelf.app.schemas import Visit
from reshelf.app.service import Service
from reshelf.errors import Changed
from reshelf.history.harvest import Choices
from reshelf.home import Home
from reshelf.rules import parse_rules
from reshelf.tabular import Table

SITE = "www.imdb.com"
OWN_MIX = {"attribute": "directors", "to": "history"}

FILMS = ["tt0000001", "tt0000002", "tt0000003"]
STATES = ["watchlist", "opened", "finished"]
RATINGS = [None, 3, 9]
MOODS = ["calm", "tense", "sad"]
GENRES = ["Horror", "War", "Western"]
PRESETS = ["Half older films", "Hidden gems", "My mix of genres"]
STEPS = []


def step(*choices):
    """Something that the reader may do next, with the choices for each argument."""

    def register(action):
        STEPS.append((action, choices))
        return action

    return register


def url(film):
    return f"https://{SITE}/title/{film}/"


class Reader:
    """`said` is the model: the reader's latest word on each thing, which must always hold."""

    def __init__(self, home):
        self.service = Service(Home(home))
        self.said = {}
        self.gone = set()  # what the last step was asked to remove
        self.known = {}
        self.backups = []
        self.last_edit = None
        self.earlier_rules = []

    def facts(self):
        """All that is stored, as keys that the model shares."""
        store, facts = self.service.store, {}
        for entry in store.history.entries():
            facts |= {("state", entry.id): entry.state or "watchlist"}
            facts |= {("rating", entry.id): entry.rating} if entry.rating else {}
        facts |= {("mood", label.key): label.value for label in store.labels.search()}
        stored = store.rules.get(SITE).as_data()
        for quota in stored.get("quotas", []):
            if quota.get("attribute") == "genres":
                facts |= {("blocked", genre): True for genre in quota["is"]}
        if stored.get("calibrate", {}).get("attribute") == OWN_MIX["attribute"]:
            facts["own mix", ""] = True
        return facts | ({("k", ""): stored["k"]} if "k" in stored else {})

    def say(self, key, value):
        self.said[key] = value
        if value is None:
            self.gone.add(key)

    def release(self, keys):
        """The reader has taken these back, so an import or a restore may set them again."""
        self.gone |= set(keys)
        self.said = {key: value for key, value in self.said.items() if key not in keys}

    def change_rules(self, change):
        before = self.service.store.rules.get(SITE)
        change()
        if self.service.store.rules.get(SITE) != before:
            self.earlier_rules.append(before)

    def check(self):
        now = self.facts()
        assert {key: now.get(key) for key in self.said} == self.said
        assert self.known.keys() - now.keys() <= self.gone
        self.known, self.gone = now, set()

    @step(FILMS, STATES, RATINGS)
    def edit_an_entry(self, film, state, rating):
        before = self.facts()
        visit = Visit(url=url(film), state=state, rating=rating)
        self.last_edit = film, history.record(self.service, visit, True)["undo"], before
        for key, value in {("state", film): state, ("rating", film): rating}.items():
            if before.get(key) != value:
                self.say(key, value)

    @step(FILMS)
    def mark_as_seen(self, film):
        before, visit = self.facts(), Visit(url=url(film), state="finished")
        self.last_edit = film, history.record(self.service, visit, False)["undo"], before
        self.say(("state", film), "finished")

    @step()
    def undo_the_edit(self):
        if not self.last_edit:
            return
        (film, change, before), self.last_edit = self.last_edit, None
        keys, now = [("state", film), ("rating", film)], self.facts()
        try:
            history.undo(self.service, change)
        except Changed:
            assert self.facts() == now
        else:
            assert [self.facts().get(key) for key in keys] == [before.get(key) for key in keys]
            self.release(keys)

    @step(
        [dict(zip(FILMS, each, strict=True)) for each in itertools.permutations(RATINGS)],
        [2020, 2024],
    )
    def import_an_export(self, rows, year):
        lines = (f"1,{film},{rating or ''},{year}-03-14\n" for film, rating in rows.items())
        file = io.BytesIO(("Position,Const,Your Rating,Date Rated\n" + "".join(lines)).encode())
        history.import_file(self.service, file, "list.csv", Choices())
        assert {("state", film) for film in rows} <= self.facts().keys()

    @step(FILMS, RATINGS, STATES, RATINGS)
    def import_an_export_again_after_an_edit(self, film, in_file, state, by_hand):
        self.import_an_export({film: in_file}, 2024)
        self.edit_an_entry(film, state, by_hand)
        self.import_an_export({film: in_file}, 2024)

    @step([None, *FILMS])
    def forget(self, film):
        self.service.run(forgetting.forget(self.service, film and url(film), None, not film))
        keys = [
            key
            for key in self.known | self.said
            if key[0] in ("state", "rating") and film in (None, key[1])
        ]
        assert self.facts().keys().isdisjoint(keys)
        self.release(keys)

    @step(FILMS, MOODS)
    def set_a_label(self, film, mood):
        labels.put(self.service, SITE, "id", film, "Mood", mood)
        self.say(("mood", film), mood)

    @step(FILMS)
    def remove_a_label(self, film):
        labels.remove(self.service, SITE, "id", film, "mood")
        self.release([("mood", film)])

    @step(FILMS, MOODS, MOODS)
    def import_labels_again_after_an_edit(self, film, in_file, by_hand):
        table = Table(f"id,mood\n{film},{in_file}\n".encode(), "moods.csv")
        labels.import_table(self.service, table, SITE)
        self.set_a_label(film, by_hand)
        labels.import_table(self.service, table, SITE)

    @step(GENRES, [True, False])
    def block(self, genre, on):
        self.change_rules(lambda: rules.set_blocked(self.service, SITE, "genres", genre, on))
        self.say(("blocked", genre), True) if on else self.release([("blocked", genre)])

    @step([12, 20])
    def set_a_length_and_a_mix(self, k):
        def edit(own):
            return parse_rules(own.as_data() | {"k": k, "calibrate": OWN_MIX})

        self.change_rules(lambda: rules.change(self.service, SITE, edit))
        self.say(("k", ""), k)
        self.say(("own mix", ""), True)

    @step(PRESETS, [True, False])
    def switch_a_preset(self, name, on):
        self.change_rules(lambda: rule_presets.switch(self.service, SITE, name, on))
        if on and "mix" in name:  # it stands in for the reader's own while it is on
            self.release([("own mix", "")])

    @step(PRESETS, GENRES)
    def try_a_preset_and_block_something_meanwhile(self, name, genre):
        self.switch_a_preset(name, False)
        before = self.facts()
        self.change_rules(lambda: rule_presets.switch(self.service, SITE, name, True))
        self.block(genre, True)
        self.switch_a_preset(name, False)
        assert self.facts() == before | {("blocked", genre): True}

    @step()
    def undo_a_change_of_rules(self):
        if not self.earlier_rules:
            return
        assert rules.undo(self.service, SITE).rules == self.earlier_rules.pop()
        self.release([key for key in self.known if key[0] in ("blocked", "k", "own mix")])

    @step()
    def back_up(self):
        self.backups.append((json.dumps(backup.dump(self.service)).encode(), self.facts()))
        self.last_edit = None  # this backup would rightly bring an undone edit back

    @step([0, 1, 2])
    def restore(self, age):
        if age >= len(self.backups):
            return
        content, saved = self.backups[-1 - age]
        self.change_rules(lambda: backup.restore(self.service, content))
        expected = {key for key in saved if key[0] in ("state", "mood", "blocked", "k")}
        assert expected <= self.facts().keys()
        # The backup may say that the reader cleared a rating, which an import has since given.
        self.gone |= {key for key in self.known if key[0] == "rating" and key not in self.said}

    @step()
    def restart(self):
        self.service.store.db.close()
        self.service = Service(self.service.home)


@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_that_was_not_asked_to_go(home, monkeypatch, seed):
    minutes = itertools.count(1_800_000_000, 60)
    monkeypatch.setattr("reshelf.history.visits.time", SimpleNamespace(time=minutes.__next__))
    chance, reader = random.Random(seed), Reader(home)
    for action, choices in chance.choices(STEPS, k=200):
        arguments = [chance.choice(each) for each in choices]
        print(action.__name__, *arguments)  # shown on a failure
        action(reader, *arguments)
        reader.check()
