"""One reader a site. Each says what kind of export it read, or None if the table is not its own."""

from reshelf.history.exports import amazon, goodreads, imdb, lastfm, letterboxd, netflix, own

# Netflix asks for the fewest columns, so it is tried last.
TABLE_READERS = (
    own.read,
    imdb.read,
    letterboxd.read,
    goodreads.read,
    amazon.read,
    lastfm.read,
    netflix.read_activity,
    netflix.read_thumbs,
    netflix.read_titles,
)
