-- All of this can be fetched again, so all of it may be evicted.
CREATE TABLE items (
    site TEXT NOT NULL,
    id TEXT NOT NULL,
    url TEXT NOT NULL,
    title TEXT,
    image TEXT,
    attributes TEXT NOT NULL,            -- a JSON object
    scraper TEXT NOT NULL,               -- the revision of the scraper that read them
    offered INTEGER NOT NULL DEFAULT 0,  -- times on the site's own shelf
    shown INTEGER NOT NULL DEFAULT 0,    -- times on ours
    UNIQUE (site, id)
);
CREATE INDEX items_by_arrival ON items (site);
CREATE INDEX items_exposed ON items (site) WHERE offered + shown > 0;

CREATE TABLE pages (
    site TEXT NOT NULL,
    id TEXT NOT NULL,
    related TEXT NOT NULL,  -- a JSON list of ids, in the site's order
    via TEXT NOT NULL,      -- browser or service
    fetched_at REAL NOT NULL,
    scraper TEXT NOT NULL,  -- the revision of the scraper that read it
    visit TEXT,             -- the item for whose shelf it was fetched
    bytes INTEGER NOT NULL,
    UNIQUE (site, id)
);
CREATE INDEX pages_by_age ON pages (fetched_at);
CREATE INDEX pages_by_site_and_age ON pages (site, fetched_at);

-- The lists read backwards. Triggers keep it, and the total size, in step with `pages`.
CREATE TABLE links (
    site TEXT NOT NULL,
    target TEXT NOT NULL,
    rank INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (site, target, rank, source)
) WITHOUT ROWID;

CREATE TABLE cache_state (bytes INTEGER NOT NULL, forgotten_at REAL NOT NULL);
INSERT INTO cache_state VALUES (0, 0);

CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN
    INSERT INTO links SELECT new.site, value, key, new.id FROM json_each(new.related);
    UPDATE cache_state SET bytes = bytes + new.bytes;
END;

CREATE TRIGGER page_removed AFTER DELETE ON pages BEGIN
    DELETE FROM links
    WHERE site = old.site AND source = old.id
        AND target IN (SELECT value FROM json_each(old.related));
    UPDATE cache_state SET bytes = bytes - old.bytes;
END;

CREATE TABLE aliases (
    site TEXT NOT NULL,
    alias TEXT NOT NULL,
    id TEXT NOT NULL,
    expires_at REAL NOT NULL,
    PRIMARY KEY (site, alias)
) WITHOUT ROWID;
CREATE INDEX aliases_by_item ON aliases (site, id);

-- What holds for every item of one owner, such as a channel's subscribers.
CREATE TABLE facts (
    site TEXT NOT NULL,
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    value TEXT NOT NULL,  -- JSON
    source TEXT NOT NULL, -- the item that gave it
    PRIMARY KEY (site, name, owner)
) WITHOUT ROWID;
CREATE INDEX facts_by_source ON facts (site, source);

-- How a site has been answering: robots.txt, the pace, rests and health, each as JSON.
CREATE TABLE site_notes (
    site TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (site, name)
);
