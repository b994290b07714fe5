-- Cards met in feeds, as candidates for the site's shelves. They expire as pages do.
CREATE TABLE feed_items (
    site TEXT NOT NULL,
    id TEXT NOT NULL,
    url TEXT NOT NULL,
    title TEXT,
    image TEXT,
    attributes TEXT NOT NULL,  -- a JSON object
    source TEXT,               -- the item on whose page it was met, if any
    met_at REAL NOT NULL,
    UNIQUE (site, id)
);
CREATE INDEX feed_items_by_site_and_age ON feed_items (site, met_at);
CREATE INDEX feed_items_by_age ON feed_items (met_at);

-- The feeds that the reader has switched off.
CREATE TABLE feeds_off (
    site TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (site, name)
) WITHOUT ROWID;
