"""The quick paths for plain URLs give what urllib gives."""

import random
from urllib.parse import quote, urljoin, urlsplit

from reshelf_scrapers.urls import absolute_url, quote_path, split_url

PIECES = [*"//ab1.?#%=&;:@ é\t\\~", "..", "./", "%2F"]
STARTS = ["https://films.example", "http://a.b/c/d?e", "https://Films.example:443", "http://x."]


def test_plain_and_odd_urls():
    draw = random.Random(0)
    for _ in range(20_000):
        start, path = draw.choice(STARTS), "/" + "".join(draw.choices(PIECES, k=draw.randint(0, 6)))
        parts = urlsplit((start + path).strip())
        target = parts.path + f"?{parts.query}" * bool(parts.query)
        assert split_url(start + path) == (parts.hostname.removesuffix("."), target)
        assert absolute_url(start, path) == urljoin(start, path.strip())
        assert quote_path(path) == quote(path, safe="/%+:@,;$!*()&=?")
