"""The published methods against plain transcriptions of their definitions."""

import numpy as np
import pytest

from tests.search.sites import NEW, OLD, Web, listed, random_web, reader, years

K, TAU = 6, 3
RULES = {"k": K, "budget": 1000, "quotas": [OLD | {"at_least": TAU}, NEW | {"at_least": TAU}]}


def take(web, ids, history, chosen):
    for id in ids:
        old = sum(web.attributes[each]["year"] < 1990 for each in [*chosen, id])
        missing = max(0, TAU - old) + max(0, TAU - (len(chosen) + 1 - old))
        if id not in ["0", *history, *chosen] and missing <= K - len(chosen) - 1:
            chosen.append(id)
    return chosen


def consul(web, history, available):
    chosen, read, stack = [], [], ["0"]
    while stack and len(chosen) < K and len(read) < 100:
        page = stack.pop()
        if page not in read and page in available:
            read.append(page)
            take(web, web.lists[page], history, chosen)
            stack += web.lists[page][::-1]
    return chosen, read[1:]


def test_consul_reads_and_lists_as_published():
    for seed in range(60):
        web, history = random_web(seed, size=(40, 200)[seed % 2], gaps=False)
        outcome, log = web.run("0", RULES | {"method": "consul"}, who=reader(history))
        chosen, read = consul(web, history, web.lists)
        assert (listed(outcome)[: len(chosen)], log) == (chosen, read)
        assert bool(outcome.unmet) == (len(chosen) < K)


def test_consul_with_no_budget_passes_over_pages_that_are_not_cached():
    for seed in range(40):
        web, history = random_web(seed, gaps=False)
        cached = list(web.lists)[::2]
        rules = RULES | {"method": "consul", "budget": 0}
        outcome, log = web.run("0", rules, web.cache(cached), reader(history))
        chosen, _ = consul(web, history, cached)
        assert (listed(outcome)[: len(chosen)], log) == (chosen, [])


def test_consul_gives_up_after_a_hundred_pages():
    ids = list(map(str, range(300)))
    web = Web({id: ids[at + 1 : at + 7] for at, id in enumerate(ids)}, years(new=ids))
    outcome, log = web.run("0", RULES | {"method": "consul"})
    assert (len(log), outcome.unmet[0].reason, listed(outcome)) == (99, "method", ids[1:7])


def test_post_process_keeps_to_the_open_page():
    web = Web({"s": "abcdef", "a": "x"}, years(old="fx", new="abcde"))
    rules = {"method": "post_process", "k": 3, "quotas": [OLD | {"at_least": 2}]}
    outcome, log = web.run("s", rules, web.cache("a"))
    assert (listed(outcome), log, outcome.unmet[0].reason) == (list("afb"), [], "method")


def test_private_rank_lists_by_personalised_pagerank():
    for seed in range(25):
        web, history = random_web(seed, size=30, gaps=False)
        weights = 1 / np.log2(np.arange(2, 8))
        steps = np.zeros((30, 30))
        for page, ids in web.lists.items():
            steps[int(page), list(map(int, ids))] = weights / weights.sum()
        scores = sum(np.linalg.matrix_power(0.01 * steps, n)[0] for n in range(11))
        order = [str(index) for index in np.argsort(-scores) if scores[index]]
        chosen = take(web, order, history, [])
        outcome, log = web.run("0", RULES | {"method": "private_rank"}, who=reader(history))
        assert listed(outcome)[: len(chosen)] == chosen
        assert sorted(log) == sorted(web.reachable("0")[1:])


def test_private_walk_steps_by_the_rank_weights():
    web = Web({str(seed): "ab" for seed in range(600)})
    firsts = [listed(web.run(id, {"method": "private_walk", "k": 1})[0]) for id in web.lists]
    assert firsts.count(["a"]) / 600 == pytest.approx(1 / (1 + 1 / np.log2(3)), abs=0.05)


def test_etp_finds_the_nearest_items_of_a_line():
    lists = {
        str(at): [str(at + step) for step in (1, -1, 2, -2) if 0 <= at + step < 40]
        for at in range(40)
    }
    web = Web(lists, years(old=["12", "24", "39"]))
    rules = {"method": "etp", "budget": 99, "quotas": [OLD | {"at_least": 2}]}
    assert listed(web.run("20", rules)[0]) == ["21", "19", "24", "12"]
