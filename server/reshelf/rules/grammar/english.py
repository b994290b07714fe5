"""Lists of English words that the grammar knows on every site."""

# Nouns that can stand for a site's items. Those in one string mean the same.
GENERAL_NOUNS = (
    "item thing result recommendation suggestion pick entry card option title content stuff"
)
NOUNS = (
    "film movie flick picture",
    "video vid clip upload",
    "book novel read",
    "product listing",
    "game",
    "album record release",
    "article story",
    "account person user",
    "artist band",
    "question thread",
    "post link",
    "song",
    "show",
    "recipe",
    "anime",
)

# Other words for an attribute. One that is itself an attribute of the site keeps its own meaning.
ATTRIBUTE_SYNONYMS = {
    "advert": "ad, advertisement, advertising, sponsored, promoted, sponsored link, promotion",
    "live": "live stream, livestream, stream, live broadcast",
    "short": "youtube short, reel",
    "clickbait": "click bait, clickbaity, bait",
    "subscribed": "subscription, my subscription, my sub, channels i follow, channels i subscribe "
    "to, channels im subscribed to, im subscribed, "
    "im subscribed to, subscribed channel, my subscribed channel",
    "sold_out": "out of stock, unavailable",
    "on_sale": "discounted, reduced, deal, sale, on offer",
    "accepted": "accepted answer, answered, solved",
    "verified": "blue check, blue tick",
    "votes": "review, ratings, voter, user review, customer review",
    "views": "view count, hit, play",
    "subscribers": "sub, subscriber count",
    "score": "point, upvote, vote",
    "rating": "star rating, score, average rating, user rating, imdb rating, imdb score",
    "price": "cost",
    "duration": "length, runtime, running time, run time, video length",
    "runtime": "length, duration, running time, run time",
    "pages": "page count, length",
    "year": "release year",
    "published": "date, upload date, release date",
    "channel": "creator, uploader, youtuber, channel name",
    "developer": "studio, dev, company",
    "author": "writer",
    "artist": "band, musician",
    "directors": "filmmaker",
    "genres": "category",
    "tags": "genre, category",
    "category": "genre",
    "categories": "department, genre",
    "domain": "site, website, source",
    "title": "name, headline",
    "url": "address",
}
OPPOSITE_FLAGS = {
    "sold_out": "in stock",
    "verified": "unverified",
    "accepted": "unanswered",
    "subscribed": "channels im not subscribed to, channels i dont follow, "
    "channels i dont subscribe to, im not subscribed to, unsubscribed channels",
}

# Words that stand for others, as a scraper's `rule_words` do.
SHORTHAND = dict.fromkeys(["romcom", "romcoms", "rom com", "rom coms"], "romantic comedies")

# Other words for a value. Those in one string mean the same, and the site's own is used.
VALUE_SYNONYMS = (
    "sci fi, science fiction, scifi",
    "animation, animated, cartoon",
    "documentary, doc, docu",
    "romance, romantic",
    "biography, biopic, biographical",
    "history, historical",
    "children, kids, childrens",
    "nonfiction, non fiction",
    "young adult, ya",
    "film noir, noir",
    "co op, coop",
    "singleplayer, single player",
    "multiplayer, multi player",
    "tv series, series, tv show, tv",
)

# Topics that need no "about" before them. Any other word could as well be a name or a slip.
_TOPICS = (
    "ai, ai slop, ai generated, "
    "animals, anime, art, asmr, astrology, baking, baseball, basketball, beauty, betting, "
    "business, cars, cats, celebrities, celebrity gossip, chemistry, chess, christmas, climate "
    "change, coding, comedy, compilations, conspiracy theories, cooking, covid, cricket, crime, "
    "crypto, dating, diets, diy, documentaries, dogs, drama, economics, education, elections, "
    "engineering, fashion, finance, fitness, food, football, fortnite, gambling, gaming, "
    "gardening, golf, gore, gossip, guns, health, history, horror, interviews, investing, "
    "lectures, makeup, "
    "math, maths, memes, minecraft, mukbang, music, nature, news, news and politics, parenting, "
    "pets, philosophy, physics, podcasts, politics, pranks, programming, reactions, religion, "
    "roblox, royals, science, self help, soccer, space, spoilers, sports, superheroes, tech, "
    "technology, tennis, trailers, travel, true crime, tutorials, unboxings, vampires, violence, "
    "vlogs, war, weight loss, woodworking, wrestling, zombies"
)
TOPICS = _TOPICS.split(", ")
TOPIC_ADJECTIVES = {"political": "politics", "religious": "religion", "educational": "education"}

# What Reshelf never estimates.
_PEOPLE = (
    "woman women man men female females male males black white asian gay queer lgbt trans muslim "
    "jewish christian minority minorities"
)
PEOPLE = frozenset(_PEOPLE.split())
NOT_ABOUT_PEOPLE = "Reshelf estimates nothing about people. Label them, then name the label."

# Words that end a name or a topic which is not in quotation marks.
_FUNCTION_WORDS = """
    a an the this that these those which who whose where when if it its they theyre them my me i im
    ive id we you your is are be was were isnt arent has have had do does dont doesnt should must
    can and or nor but also plus then so as than not no non none nothing never neither without with
    from by in on at to of for per each every about within between under over above below before
    after since until till til except unless apart other another different same any anything all
    everything something some more less fewer most least only just exactly half max maximum min
    minimum up one two three four five six seven eight nine ten first last please thanks again
    anymore ever too very hide block exclude remove skip mute ban avoid prefer show give include
    ignore keep limit cap stop rated priced costing tagged containing matching mentioning uploaded
    published released posted made longer shorter older newer cheaper today tomorrow yesterday
    allowing marked contains matches
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
