"""What a site calls things, for writing its rules in English and reading them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from reshelf.rules.text import fold

Role: TypeAlias = Literal[
    "maker", "kind", "popularity", "length", "size", "date", "year", "age", "price", "rating"
]

TEXT_KINDS = ("text", "list")
_NUMBER = ("number",)
# The kinds and usual names of the attribute that plays each role, the likeliest name first.
_ROLES: dict[Role, tuple[tuple[str, ...], str]] = {
    "maker": (
        TEXT_KINDS,
        "channel artist author developer brand director directors authors studio publisher "
        "creator seller subreddit domain",
    ),
    "kind": (TEXT_KINDS, "genres genre tags categories category section topic"),
    "popularity": (_NUMBER, "views votes listeners ratings reviews members followers points score"),
    "length": (_NUMBER, "duration runtime minutes"),
    "size": (_NUMBER, "duration runtime minutes pages episodes tracks"),
    "date": (("date",), "published released date created updated"),
    "year": (_NUMBER, "year"),
    "age": (("date", "number"), "published released date created year updated"),
    "price": (_NUMBER, "price"),
    "rating": (_NUMBER, "rating stars score"),
}

SECONDS_IN = {"duration": 1, "runtime": 60, "minutes": 60}  # one unit of each attribute of length

_MONTHS = "January February March April May June July August September October November December"
MONTHS = _MONTHS.split()

# Understood on any site with genres, before it has shown them.
_GENRES = (
    "Action, Adventure, Animation, Biography, Children, Classics, Comedy, Crime, Documentary, "
    "Drama, Family, Fantasy, Film-Noir, History, Horror, Music, Musical, Mystery, Nonfiction, "
    "Poetry, Romance, Sci-Fi, Science Fiction, Sport, Thriller, War, Western, Young Adult"
)
GENRES = {fold(name): name for name in _GENRES.split(", ")}

# The adjectives for a high and a low value in each role. Wording uses the first of each.
DIRECTIONS: dict[Role, tuple[str, str]] = {
    "age": (
        "newer|new|newest|recent|most recent|more recent|latest|fresh|fresher|modern",
        "older|old|oldest|vintage|less recent",
    ),
    "price": (
        "dearer|expensive|more expensive|most expensive|pricey|pricier|overpriced",
        "cheaper|cheap|cheapest|inexpensive|less expensive|least expensive|affordable|"
        "more affordable|low priced|lower priced",
    ),
    "rating": (
        "better-rated|(best|top|highly|high|higher|highest|well) (rated|reviewed)|acclaimed|best",
        "worse-rated|(worst|badly|poorly|low|lower|lowest) (rated|reviewed)",
    ),
    "size": ("longer|long|longest|lengthy", "shorter|short|shortest|quick|quicker"),
    "popularity": (
        "popular|more popular|most popular|famous|mainstream|viral|well known|better known|"
        "most (viewed|watched|read)|blockbuster|blockbusters|bestsellers|best sellers|big hits",
        "lesser-known|(less|least) (popular|known|famous|viewed|seen|mainstream)|little known|"
        "obscure|more obscure|niche|unpopular|underrated|overlooked|hidden gem|hidden gems",
    ),
}

# Patterns of titles that have a name in words.
TITLE_PATTERNS = {
    "with emoji in the title": r"\p{Emoji_Presentation}|\uFE0F",
    "with the title in capitals": r"^(?-i:(?=.*\p{Lu})\P{Ll}*)$",
}


@dataclass(frozen=True, eq=False)
class Vocabulary:
    kinds: Mapping[str, str] = field(default_factory=dict)  # of each attribute
    noun: str = "item"
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)  # the commonest first
    medians: Mapping[str, float] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)  # by id
    words: Mapping[str, str] = field(default_factory=dict)  # the scraper's, and what each means
    all_sites: bool = False

    def role(self, role: Role) -> str | None:
        """The attribute that plays this role. For all sites, only if they agree on its name."""
        kinds, names = _ROLES[role]
        found = [name for name in names.split() if self.kinds.get(name) in kinds]
        if not found or (
            self.all_sites and len(found) > 1 and role not in ("date", "age", "rating")
        ):
            return None
        return found[0]

    @cached_property
    def flags(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.kinds.items() if kind == "flag")

    @cached_property
    def ids(self) -> dict[str, str]:
        """Each item's id by its folded title, unless another item has that title too."""
        folded = {id: fold(title) for id, title in self.titles.items()}
        counts = Counter(folded.values())
        return {title: id for id, title in folded.items() if counts[title] == 1}
