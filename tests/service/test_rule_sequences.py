"""Random sequences of changes to rules lose nothing that was not asked to go."""

import json
import random
import tomllib

import pytest

from tests.service.test_rule_editing import PRESETS, path, presets_on, switch, words

__all__ = ["path"]

CLASSICS = tomllib.loads(PRESETS)["presets"][0]["rules"]


class Reader:
    """Makes changes through REST, and keeps its own account of what must still be there."""

    def __init__(self, live, site, path, seed):
        self.live, self.client, self.site, self.path = live, live.client, site, path
        self.chance = random.Random(seed)
        self.states = [{}]  # what each Undo should bring back
        self.count = 0

    @property
    def rules(self):
        return self.client.get(self.path).json()

    def fresh(self):
        self.count += 1
        return words(f"word{self.count}")

    def edit_from_a_stale_window(self, now):
        read, new = self.chance.choice(self.states), self.fresh()
        after = read | {"quotas": [*read.get("quotas", []), new]}
        self.client.patch(self.path, json={"before": read, "after": after}).raise_for_status()
        assert self.rules == now | {"quotas": [*now.get("quotas", []), new]}

    def set_own_length(self, now):
        after = now | {"k": self.chance.randint(4, 9)}
        self.client.patch(self.path, json={"before": now, "after": after}).raise_for_status()
        assert self.rules == after

    def block_from_a_card(self, now):
        film = str(self.chance.randint(1, 5))
        self.client.post(f"{self.path}/blocks", json={"attribute": "id", "value": film})
        assert blocked(self.rules) == blocked(now) | {film}

    def toggle_a_preset(self, now):
        on = "Classics" not in presets_on(self.live, self.path)
        after = switch(self.live, self.path, "Classics", on)
        assert own_quotas(after) == own_quotas(now)
        if on and self.chance.random() < 0.5:
            self.states.append(after)
            assert switch(self.live, self.path, "Classics", False) == now

    def import_a_file(self, now):
        given = {"quotas": [self.fresh()]}
        assert self.client.post(f"{self.path}/import", content=json.dumps(given)).json() == given

    def restore_an_old_backup(self, now):
        backup = self.client.get("/v1/backup").json()
        backup["rules"] = {self.site.host: {"k": 20, "quotas": [self.fresh()]}}
        self.client.post("/v1/restore", json=backup).raise_for_status()
        after = self.rules
        assert all(quota in after["quotas"] for quota in now.get("quotas", []))
        assert after["k"] == now.get("k", 20)

    def forget_another_item(self, now):
        self.client.post("/v1/history", json={"url": self.site.url(30)})
        self.client.delete("/v1/history", params={"url": self.site.url(30)}).raise_for_status()
        assert self.rules == now

    def undo(self, now):
        if len(self.states) > 1:
            self.states.pop()
            assert self.client.post(f"{self.path}/undo").json() == self.states[-1]

    def step(self):
        changes = [
            self.edit_from_a_stale_window,
            self.set_own_length,
            self.block_from_a_card,
            self.toggle_a_preset,
            self.import_a_file,
            self.restore_an_old_backup,
            self.forget_another_item,
            self.undo,
        ]
        self.chance.choice(changes)(self.states[-1])
        if (rules := self.rules) != self.states[-1]:
            self.states.append(rules)


def own_quotas(rules):
    return [quota for quota in rules.get("quotas", []) if quota not in CLASSICS["quotas"]]


def blocked(rules):
    return {id for quota in rules.get("quotas", []) for id in quota.get("is", [])}


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost_and_every_change_can_be_undone(live, site, path, seed):
    reader = Reader(live, site, path, seed)
    for _ in range(40):
        reader.step()
    while len(reader.states) > 1:
        reader.undo(None)
    assert reader.rules == {}
