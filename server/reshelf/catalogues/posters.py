"""Posters from TMDB, asked for only with the reader's own key. Nothing is stored but the key."""

import asyncio
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reshelf.errors import BadInput, Unavailable
from reshelf.home import write_private

if TYPE_CHECKING:
    import httpx

API = "https://api.themoviedb.org/3"
IMAGES = "https://image.tmdb.org/t/p/w342"
NOTICE = (
    "TMDB will learn which films Reshelf shows you without a poster. Its API is for non-commercial "
    "use. This product uses the TMDB API but is not endorsed or certified by TMDB."
)
MAX_REMEMBERED = 5000
AT_ONCE = 6
_KEY = re.compile(r"[A-Za-z0-9._-]{16,1000}")
_IMDB_ID = re.compile(r"(?:^|/)(tt\d{7,10})$")
_POSTER_PATH = re.compile(r"/[\w-]+\.\w+")


class Posters:
    def __init__(self, folder: Path) -> None:
        self._key_file = folder / "tmdb.key"
        self._known: dict[str, str | None] = {}  # by IMDb id

    @property
    def enabled(self) -> bool:
        return self._key_file.exists()

    async def enable(self, key: str) -> None:
        """Takes the API key or the read access token, once TMDB has accepted it."""
        if not _KEY.fullmatch(key := key.strip()):
            raise BadInput("That is not a TMDB key. Copy it from themoviedb.org/settings/api.")
        async with _client(key) as client:
            await _get(client, "/authentication")
        self._key_file.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(self._key_file, key.encode())

    def disable(self) -> None:
        self._key_file.unlink(missing_ok=True)
        self._known.clear()

    async def find(self, ids: Sequence[str]) -> dict[str, str]:
        """The poster of each item whose id ends in an IMDb id, where TMDB has one."""
        films = {id: found[1] for id in ids if (found := _IMDB_ID.search(id))}
        if not films or not self.enabled:
            return {}
        if len(self._known) > MAX_REMEMBERED:
            self._known.clear()
        if new := set(films.values()) - self._known.keys():
            async with _client(self._key_file.read_text()) as client:
                asked = [self._look_up(client, film) for film in new]
                errors = await asyncio.gather(*asked, return_exceptions=True)
            if all(errors) and errors[0]:
                raise errors[0]
        return {id: url for id, film in films.items() if (url := self._known.get(film))}

    async def _look_up(self, client: "httpx.AsyncClient", film: str) -> None:
        reply = await _get(client, f"/find/{film}", external_source="imdb_id")
        results = [*reply.get("movie_results", ()), *reply.get("tv_results", ())]
        paths = (_POSTER_PATH.fullmatch(each.get("poster_path") or "") for each in results)
        self._known[film] = next((IMAGES + path[0] for path in paths if path), None)


def _client(key: str) -> "httpx.AsyncClient":
    import httpx

    is_token = "." in key
    return httpx.AsyncClient(
        base_url=os.environ.get("RESHELF_TMDB_API") or API,
        headers={"Authorization": f"Bearer {key}"} if is_token else {},
        params={} if is_token else {"api_key": key},
        limits=httpx.Limits(max_connections=AT_ONCE),
    )


async def _get(client: "httpx.AsyncClient", path: str, **params: str) -> Any:
    import httpx

    try:
        response = await client.get(path, params=params)
        if response.status_code != httpx.codes.UNAUTHORIZED:
            return response.raise_for_status().json()
    except (httpx.HTTPError, ValueError):  # their messages quote the address, which holds the key
        raise Unavailable("TMDB could not be reached.", "tmdb") from None
    raise BadInput("TMDB does not accept this key.", "tmdb_key")
