"""Five sites' vocabularies, as they are once some pages have been seen."""

from datetime import date

from reshelf.rules.vocabulary import Vocabulary

TODAY = date(2027, 1, 2)  # a Saturday


def site(noun, numbers, others, titles=None, **values):
    kinds = dict.fromkeys(numbers.split(), "number") | others
    listed = {name: text.split(", ") for name, text in values.items()}
    return Vocabulary(kinds, noun, listed, titles=titles or {})


SITES = {
    "youtube": site(
        "video",
        "views duration year subscribers",
        {"channel": "text", "category": "text", "published": "date"}
        | dict.fromkeys(["short", "live", "advert", "clickbait", "subscribed"], "flag"),
        channel="NileRed, MrBeast, Veritasium, Tiny Desk, Linus Tech Tips, 3Blue1Brown, BBC News",
        category="Music, Gaming, Education, News & Politics, Sports, Science & Technology",
    ),
    "imdb": site(
        "film",
        "year rating votes runtime",
        dict.fromkeys(["genres", "directors", "countries", "languages"], "list")
        | {"type": "text", "certificate": "text"},
        {"1": "Heat", "2": "Speed", "3": "Dune", "4": "Dune"},
        genres="Drama, Comedy, Action, Horror, Thriller, War, Sci-Fi, Romance, Documentary, Short",
        directors="Michael Bay, Agnès Varda, Christopher Nolan",
        countries="United States, Japan, France",
        languages="English, Japanese, French",
        type="movie, tvSeries",
        certificate="R, PG-13, PG",
    ),
    "amazon": site(
        "product",
        "rating votes price",
        {"author": "text", "advert": "flag", "categories": "list"},
        categories="Electronics, Books, Toys, Home & Kitchen",
    ),
    "goodreads": site(
        "book",
        "rating votes pages year",
        {"author": "text", "genres": "list"},
        author="Stephen King, Colleen Hoover, Ursula K. Le Guin",
        genres="Fiction, Fantasy, Romance, Young Adult, Nonfiction, History, Classics, Horror, "
        "Science Fiction, Mystery, Poetry, Novels, Historical Fiction",
    ),
    "steam": site(
        "game",
        "price rating votes year",
        {"developer": "text", "tags": "list"},
        developer="Valve, Ubisoft, Supergiant Games",
        tags="Indie, Early Access, Anime, Visual Novel, Co-op, Roguelike, Multiplayer, Horror, "
        "RPG, VR, Sports, Racing, Strategy, Puzzle, Shooter, Free to Play, Open World",
    ),
}
