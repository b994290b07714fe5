"""Importing a BlockTube backup. The layout is that of BlockTube's source of February 2026."""

import json

import pytest

from reshelf import rerank

PATH = "/v1/rules/www.youtube.com"
NO_ADVERTS = {"attribute": "advert", "at_most": 0}


def backup(options=None, **filters):
    lists = {name: [""] for name in ("title", "channelName", "channelId", "videoId", "comment")}
    empty = lists | {"vidLength": [None, None], "javascript": "(video) => false"}
    return json.dumps({"filterData": empty | filters, "options": options or {}, "uiPass": "pw1"})


def shown(rules, videos):
    usual = {"id": "x", "title": "Tides", "channel": "Sea", "duration": 300, "short": False}
    columns = {name: [video.get(name, value) for video in videos] for name, value in usual.items()}
    return rerank([0] * len(videos), columns, rules | {"k": 50}).indices


def test_a_backup_is_added_to_the_rules_with_a_list_of_what_was_left(live):
    live.client.put(PATH, json={"quotas": [NO_ADVERTS]})
    file = backup(
        {"shorts": True, "mixes": True, "enable_javascript": True, "vidLength_type": "allow"},
        title=["// my words", "", "reaction", "/^top \\d+/i", "/ASMR/", "/(unclosed/"],
        channelName=["vevo"],
        channelId=[
            "// Blocked by context menu (Loud (Official)) (1/2/2026, 9:00:00 AM)",
            "UCa",
            "",
        ],
        videoId=["// Blocked by context menu (A song) (1/2/2026, 9:00:00 AM)", "dQw4w9WgXcQ", ""],
        comment=["first"],
        vidLength=[60, None],
    )
    for _ in range(2):
        reply = live.client.post(f"{PATH}/import", content=file).raise_for_status().json()
    left = reply.pop("not_imported")
    assert reply == live.client.get(PATH).json()
    assert reply["quotas"][0] == NO_ADVERTS
    assert "pw1" not in json.dumps(reply)
    assert len(left) == 4
    for line, words in zip(left, ("/(unclosed/", "first", "mixes", "JavaScript"), strict=True):
        assert words in line
    blocked = [
        {"title": "My REACTION!"},
        {"title": "Top 10 tides"},
        {"title": "ASMR rain"},
        {"channel": "Adele VEVO"},
        {"channel": "Loud (Official)"},
        {"id": "dQw4w9WgXcQ"},
        {"duration": 59},
        {"short": True},
    ]
    allowed = [{"title": "asmr rain"}, {"title": "my words"}, {"duration": 60}, {"duration": None}]
    assert shown(reply, allowed + blocked) == [0, 1, 2, 3]
    assert live.client.post(f"{PATH}/undo").json() == {"quotas": [NO_ADVERTS]}


def test_a_backup_of_many_years_is_imported_whole(live):
    ids = [f"video{number:06}" for number in range(12_000)]
    comment = "// Blocked by context menu (A title of a usual length) (1/2/2026, 9:00:00 AM)"
    file = backup(videoId=[line for id in ids for line in (comment, id, "")])
    assert len(file) > 1_000_000
    quotas = live.client.post(f"{PATH}/import", content=file).json()["quotas"]
    assert [id for quota in quotas for id in quota["is"]] == ids


@pytest.mark.parametrize(
    ("mode", "ends", "kept"),
    [
        ("block", [60, 120], [0, 3]),
        ("block", [60, None], [0, 1, 2, 3]),
        ("allow", [60, 120], [1, 2]),
    ],
)
def test_lengths_are_blocked_as_blocktube_blocks_them(live, mode, ends, kept):
    file = backup({"vidLength_type": mode}, vidLength=ends)
    live.client.post(f"{PATH}/import", content=file).raise_for_status()
    videos = [{"duration": seconds} for seconds in (59, 60, 120, 121)]
    assert shown(live.client.get(PATH).json(), videos) == kept


@pytest.mark.parametrize(
    ("site", "content", "words"),
    [
        ("www.youtube.com", "", "no rules"),
        ("www.youtube.com", "# nothing yet\n", "no rules"),
        ("www.youtube.com", '{"filterData": {"title": "x"}}', "filterData.title"),
        ("www.imdb.com", backup(title=["x"]), "YouTube"),
    ],
)
def test_an_empty_or_misplaced_file_changes_nothing(live, site, content, words):
    live.client.put(f"/v1/rules/{site}", json={"k": 3})
    refusal = live.client.post(f"/v1/rules/{site}/import", content=content)
    assert (refusal.status_code, words in refusal.json()["detail"]) == (422, True)
    assert live.client.get(f"/v1/rules/{site}").json() == {"k": 3}
