"""Getting the films catalogue: downloads, breaks, folders and removal."""

import json
import time
import zipfile

import pytest

from reshelf.catalogues.films.download import download
from reshelf.catalogues.films.grow import grow
from reshelf.catalogues.folder import Folder
from reshelf.errors import BadInput, Unavailable
from tests.catalogues import film_files as films
from tests.live import live_service


@pytest.fixture
def folder(home):
    return Folder(home / "catalogues", "films")


def wait_for(live, holds):
    deadline = time.monotonic() + 60
    while not holds(found := live.client.get("/v1/catalogues").json()[0]):
        assert time.monotonic() < deadline, found
        time.sleep(0.05)
    return found


def test_the_data_sets_are_joined(folder):
    status = grow(folder, None)
    found = folder.load().with_ids([films.tt(n) for n in (3, 101, 102, 103, 104)])
    assert sorted(found) == [films.tt(n) for n in (3, films.SERIES, films.NEW_FILM)]
    assert found[films.tt(3)].attributes == {
        **{"year": 1953, "genres": ["Horror"], "type": "movie", "rating": 7.5, "votes": 9003},
        **{"runtime": 83, "directors": ["Director 3"]},
    }
    assert found[films.tt(3)].other_titles == ['"Bild 3', "Das Bild 3"]
    assert (status.items, status.finished, folder.downloads.exists()) == (62, True, False)


def test_the_command_shows_the_terms_and_a_folder_needs_no_network(reshelf, mirror, tmp_path):
    source = films.write(tmp_path / "data", {"small.zip": films.movielens()})
    zipfile.ZipFile(source / "small.zip").extractall(source)
    done = reshelf("catalogue", "add", "Films", "--from", source)
    assert "non-commercial" in done.stderr and "60 items" in done.stdout
    [listed] = json.loads(reshelf("catalogue", "list", "--json").stdout)
    assert (listed["state"], listed["items"], mirror.requests) == ("ready", 60, [])
    reshelf("catalogue", "remove", "films")
    assert "has not been added" in reshelf("catalogue", "remove", "films", status=1).stderr


def test_a_wrong_folder_leaves_the_catalogue_alone(folder, tmp_path):
    grow(folder, None)
    with pytest.raises(BadInput, match="holds neither"):
        grow(folder, films.write(tmp_path / "empty", {}))
    damaged = films.write(tmp_path / "damaged", {"ml-32m.zip": b"<html>Sign in</html>"})
    with pytest.raises(Unavailable, match=r"Cannot read ml-32m\.zip"):
        grow(folder, damaged)
    assert folder.load().size == 62 and (damaged / "ml-32m.zip").exists()


def test_a_broken_download_goes_on_from_where_it_was(mirror, tmp_path):
    mirror.cut, name = 5000, "ml-32m.zip"
    path = download(f"{mirror.address}/{name}", tmp_path, lambda *step: None)
    assert path.read_bytes() == mirror.files[name]
    assert [start for _, start in mirror.requests] == list(range(0, path.stat().st_size, 5000))


def test_a_file_that_changed_meanwhile_is_downloaded_whole(mirror, tmp_path):
    def change(*step):
        mirror.files["daily"], mirror.cut = b"new" * 50, None

    mirror.files["daily"], mirror.cut = b"old" * 50, 40
    assert download(f"{mirror.address}/daily", tmp_path, change).read_bytes() == b"new" * 50


def test_a_part_that_fails_spares_the_rest_and_is_alone_in_being_fetched_again(folder, mirror):
    whole, mirror.files["ml-32m.zip"] = mirror.files["ml-32m.zip"], b"<html>Sign in</html>"
    with pytest.raises(Unavailable, match="ml-32m"):
        grow(folder, None)
    assert folder.status().parts == ["MovieLens", "IMDb"]
    mirror.files["ml-32m.zip"], mirror.requests = whole, []
    assert grow(folder, None).finished and mirror.requests == [("ml-32m.zip", 0)]


def test_a_failed_renewal_keeps_the_larger_catalogue(folder, mirror):
    grow(folder, None)
    del mirror.files["title.basics.tsv.gz"]
    with pytest.raises(Unavailable, match="answered 404"):
        grow(folder, None)
    assert folder.load().size == 62


def test_it_serves_while_it_grows_and_resumes_when_the_service_restarts(home, mirror):
    mirror.held = {"title.basics.tsv.gz"}
    with live_service(home) as live:
        for _ in range(2):  # as from two tabs
            assert live.client.post("/v1/catalogues/films").json()["state"] == "growing"
        growing = wait_for(live, lambda found: "title.basics" in (found["step"] or ""))
        assert (growing["items"], growing["done"]) == (45, 100)
        rules = {"budget": 0, "quotas": [{"attribute": "year", "max": 1989, "at_least": 2}]}
        assert not live.recommend(**films.imdb_page(6, [12, 18, 24]), rules=rules)["unmet"]
    mirror.release.set()
    with live_service(home) as live:
        assert wait_for(live, lambda found: found["state"] != "growing")["items"] == 62
    assert [name for name, _ in mirror.requests].count("ml-latest-small.zip") == 1


def test_removing_it_while_it_grows_leaves_nothing(live, mirror, folder):
    mirror.held = {"ml-32m.zip"}
    live.client.post("/v1/catalogues/films")
    wait_for(live, lambda found: "ml-32m" in (found["step"] or ""))
    live.client.delete("/v1/catalogues/films").raise_for_status()
    assert live.client.get("/v1/catalogues").json()[0]["state"] == "absent"
    assert not folder.path.exists()


def test_a_name_is_never_a_path(live):
    assert live.client.delete("/v1/catalogues/..%5Cmodels").status_code == 422
    assert live.client.post("/v1/catalogues/flims").status_code == 404
