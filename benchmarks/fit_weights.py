"""Fits the default search's weights: `python -m benchmarks.fit_weights --data DIR`.

It runs the search on the settings that `benchmarks.quality` does not hold out, with other users and
seeds, and records the signals at each step. Two softmax regressions then learn which candidates are
truly nearest, and which pages list nearer ones. As the weights change the steps, this repeats.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.quality import PICKS, SESSIONS, browse, hidden_picks, site_of
from benchmarks.simulated_catalogue import in_memory, movielens_1m
from reshelf.engine.attributes.columns import Columns
from reshelf.engine.attributes.conditions import TRUE
from reshelf.engine.scoring import weights
from reshelf.engine.search import Search
from reshelf.engine.search.refine import page_signals

SAMPLE = 1  # the benchmark draws with 0
PENALTY = 1e-3


class Recorder:
    """Drives searches on one site, and keeps (signals, target) for each choice that they face."""

    def __init__(self, site):
        self.site, self.items, self.pages = site, [], []
        self.columns = Columns.of_items(site.data.items)
        lists = [[int(i.id) for i in site.page(at).related] for at in range(self.columns.size)]
        self.lists = np.array([(each + [-1] * 12)[:12] for each in lists])

    def __call__(self, pages, seed, rules, cache, reader, site):
        search, fetches = Search(cache.add(pages(seed)), rules, cache, reader, site), 0
        while (id := search.want()) is not None and fetches < rules.budget:
            self.record(search, seed, last=False)
            fetches += 1
            search.give(id, cache.add(pages(int(id))))
        self.record(search, seed, last=True)
        return search.outcome(None), fetches

    def record(self, search, seed, last):
        context, state = search._context, search._method._evaluate()
        query, graph, _ = context
        ids = np.array([int(item.id) for item in graph.arrays().items])
        real = self.site.data.lists is not None
        worth = np.isin(np.arange(self.columns.size), self.lists[seed]) * 1.0
        worth = worth if real else self.site.similarities(seed)
        near, picks = state.ranking.near, [int(item.id) for item in state.draft.picks]
        for need in state.added + state.quotas * (not last):
            usable = need.fits(self.columns) == TRUE
            usable[[int(id) for id in (*graph.hidden, *query.own)]] = False
            rows, added = np.flatnonzero(usable[ids]), [id for id in picks if usable[id]]
            if not (need.is_minimum and (added or real)) or (last and not added):
                continue
            if last:
                best = worth[ids[rows]]
                target = best if real else best >= np.sort(best)[-len(added)]
                self.add(self.items, near.signals, weights.NEARNESS, rows, target)
            else:
                gains = usable * np.maximum(worth - (0 if real else worth[added].mean()), 0)
                new = np.append(gains, 0)
                new[added] = 0
                signals = page_signals(context, near, need)
                rows = np.flatnonzero([str(id) not in graph.lists for id in ids])
                target = new[self.lists[ids[rows]]].sum(axis=1) + new[ids[rows]] / 2
                self.add(self.pages, signals, weights.NEXT_PAGE, rows, target**2)

    @staticmethod
    def add(choices, signals, names, rows, target):
        if target.any() and len(rows) > 1:
            table = np.column_stack([signals[name][rows] for name in names])
            choices.append((table, target / target.sum()))


def softmax_regression(settings):
    """Each setting counts equally, however many choices it has."""
    choices = [choice for setting in settings for choice in setting]
    signals, target = (np.concatenate(each) for each in zip(*choices, strict=True))
    sizes = np.array([len(each) for _, each in choices])
    starts = sizes.cumsum() - sizes
    shares = np.repeat([1 / len(settings) / len(each) for each in settings for _ in each], sizes)

    def loss(values):
        logs = signals @ values
        logs -= np.repeat(np.logaddexp.reduceat(logs, starts), sizes)
        gradient = signals.T @ (shares * (np.exp(logs) - target)) + 2 * PENALTY * values
        return PENALTY * values @ values - shares @ (target * logs), gradient

    return minimize(loss, np.zeros(signals.shape[1]), jac=True, method="L-BFGS-B").x


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data sets' folder")
    parser.add_argument("--users", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    films = site_of("movielens", given.data).data.items
    catalogue = in_memory(films, movielens_1m(given.data, films))
    for _ in range(given.rounds):
        recorders = []
        for setting in SESSIONS + PICKS:
            site = site_of(setting.data, given.data)
            recorders.append(drive := Recorder(site))
            if setting in PICKS:
                scores = hidden_picks(site, setting, 30 * given.users, SAMPLE, drive=drive)
            else:
                scores = browse(site, setting, given.users, SAMPLE, drive=drive)
            if setting.data == "movielens":
                browse(
                    site, setting, given.users // 2, SAMPLE + 1, catalogue=catalogue, drive=drive
                )
            print(setting.name, np.round(scores, 2), flush=True)
        for table, part in ((weights.NEARNESS, "items"), (weights.NEXT_PAGE, "pages")):
            values = softmax_regression([getattr(each, part) for each in recorders])
            table.update(zip(table, values.round(2).tolist(), strict=True))
    text = f'"""{weights.__doc__}"""\n\n'
    for name in ("NEARNESS", "NEXT_PAGE"):
        rows = "".join(f'    "{key}": {value},\n' for key, value in getattr(weights, name).items())
        text += f"{name} = {{\n{rows}}}\n"
    Path(weights.__file__).write_text(text)


if __name__ == "__main__":
    main()
