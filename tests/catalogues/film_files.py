"""Invented films in the formats of MovieLens and IMDb, and a loopback server for the files."""

import gzip
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

GENRES = ("Horror", "Comedy", "Sci-Fi")
FILMS = range(1, 61)  # film n has genre n % 3, and its fans rate little else
SERIES, EPISODE, ADULT, NEW_FILM = 101, 102, 103, 104


def tt(film):
    return f"tt{film:07d}"


def title(film):
    return f"The Picture {film}"


def year(film):
    return 1950 + film if film % 2 else 1990 + film // 2


def genre(film):
    return GENRES[film % 3]


def movielens(name="ml-latest-small", films=FILMS):
    ratings = [
        f"{user},{film},{4.5 if film % 3 == user % 3 else 2.0},1"
        for user in range(1, 91)
        for film in films
        if (film % 3 == user % 3 and (user + film) % 7) or (user * film) % 23 == 1
    ]
    tables = {
        "movies": ["movieId,title,genres"]
        + [f'{n},"Picture {n}, The (Das Bild {n}) ({year(n)})",{genre(n)}' for n in films],
        "links": ["movieId,imdbId,tmdbId"] + [f"{n},{n:07d},{n}" for n in films],
        "ratings": ["userId,movieId,rating,timestamp", *ratings],
        "tags": ["userId,movieId,tag,timestamp", '1,3,"ghosts, old",1'],
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for table, lines in tables.items():
            archive.writestr(f"{name}/{table}.csv", "\r\n".join(lines) + "\r\n")
    return packed.getvalue()


def imdb():
    kinds = {SERIES: "tvSeries", EPISODE: "tvEpisode"}
    titles = [*FILMS, SERIES, EPISODE, ADULT, NEW_FILM]
    basics = "tconst titleType primaryTitle originalTitle isAdult startYear endYear runtimeMinutes"
    tables = {
        "title.basics": [[*basics.split(), "genres"]]
        + [
            [
                tt(n),
                kinds.get(n, "movie"),
                title(n),
                f'"Bild {n}',
                int(n == ADULT),
                year(n),
                r"\N",
                80 + n,
                genre(n),
            ]
            for n in titles
        ],
        "title.ratings": [["tconst", "averageRating", "numVotes"]]
        + [[tt(n), 7.5, 9000 + n] for n in titles],
        "title.crew": [["tconst", "directors", "writers"]]
        + [[tt(n), f"nm{n % 20:07d}", r"\N"] for n in titles],
        "name.basics": [["nconst", "primaryName", "birthYear"]]
        + [[f"nm{n:07d}", f"Director {n}", r"\N"] for n in range(20)],
    }
    return {
        f"{name}.tsv.gz": gzip.compress(
            "".join("\t".join(map(str, row)) + "\n" for row in rows).encode(), mtime=0
        )
        for name, rows in tables.items()
    }


def all_files():
    small = movielens(films=FILMS[:45])
    return {"ml-latest-small.zip": small, **imdb(), "ml-32m.zip": movielens("ml-32m")}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def imdb_page(seed, related):
    """A request's address and page. The cards have titles and nothing else."""
    edges = [{"node": {"id": tt(n), "titleText": {"text": title(n)}}} for n in related]
    data = {
        "tconst": tt(seed),
        "aboveTheFoldData": {"id": tt(seed), "titleText": {"text": title(seed)}},
        "mainColumnData": {"moreLikeThisTitles": {"edges": edges}},
    }
    html = f'<script id="__NEXT_DATA__">{json.dumps({"props": {"pageProps": data}})}</script>'
    return {"url": f"https://www.imdb.com/title/{tt(seed)}/", "html": html}


def letterboxd_page(seed, related):
    cards = "".join(
        f'<li><div data-item-link="/film/picture-{n}/" data-item-name="{title(n)} ({year(n)})">'
        "</div></li>"
        for n in related
    )
    html = (
        f'<meta property="og:title" content="{title(seed)} ({year(seed)})">'
        f'<section class="related-films"><a href="/film/x/similar/"></a><ul>{cards}</ul></section>'
    )
    return {"url": f"https://letterboxd.com/film/picture-{seed}/", "html": html}


class Mirror:
    """`cut` is the most bytes that one reply sends. A file in `held` waits for `release`."""

    def __init__(self, files):
        self.files, self.cut, self.held = files, None, set()
        self.release = threading.Event()
        self.requests = []  # (name, first byte)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()

    def _handler(mirror):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                name = self.path[1:]
                if name not in mirror.files:
                    return self.send_error(404)
                content = mirror.files[name]
                tag = f'"{hash(content)}"'
                resumed = self.headers["If-Range"] == tag
                start = int(self.headers["Range"][6:-1]) if resumed else 0
                mirror.requests.append((name, start))
                self.send_response(206 if resumed else 200)
                self.send_header("ETag", tag)
                self.send_header("Content-Length", str(len(content) - start))
                self.end_headers()
                if name in mirror.held:
                    self.wfile.write(content[start : (start := start + 100)])
                    mirror.release.wait(60)
                return self.wfile.write(content[start:][: mirror.cut])

            def log_message(self, *_):
                pass

        return Handler
