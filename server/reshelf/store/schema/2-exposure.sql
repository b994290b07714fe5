-- What a site offered and what Reshelf showed: a row for each item on each visit to a page.
CREATE TABLE exposures (
    site TEXT NOT NULL,
    seed TEXT NOT NULL,        -- the page's item or, if it has none, its address
    at REAL NOT NULL,          -- when the visit began
    id TEXT NOT NULL,
    offered INTEGER NOT NULL,  -- times on the site's own shelf
    shown INTEGER NOT NULL,    -- times on ours
    added INTEGER NOT NULL,    -- times on ours alone
    PRIMARY KEY (site, seed, at, id)
) WITHOUT ROWID;
CREATE INDEX exposures_by_item ON exposures (site, id);
CREATE INDEX exposures_by_age ON exposures (at);

-- A copy of each item, so that the record does not depend on the cache.
CREATE TABLE exposed_items (
    site TEXT NOT NULL,
    id TEXT NOT NULL,
    url TEXT NOT NULL,
    title TEXT,
    image TEXT,
    attributes TEXT NOT NULL,
    UNIQUE (site, id)
);

CREATE TRIGGER exposure_removed AFTER DELETE ON exposures BEGIN
    DELETE FROM exposed_items
    WHERE site = old.site AND id = old.id
        AND NOT EXISTS (SELECT 1 FROM exposures WHERE site = old.site AND id = old.id);
END;

-- Format 1 kept only totals. Each goes under a page that lists the item, so that forgetting that
-- page erases it, and is dated an hour ago, so that a new visit does not replace it.
INSERT INTO exposures
SELECT
    site,
    coalesce((SELECT source FROM links WHERE links.site = items.site AND target = items.id), ''),
    strftime('%s', 'now') - 3600, id, offered, shown, 0
FROM items WHERE offered + shown > 0;

INSERT INTO exposed_items
SELECT site, id, url, title, image, attributes FROM items WHERE offered + shown > 0;

DROP INDEX items_exposed;
ALTER TABLE items DROP COLUMN offered;
ALTER TABLE items DROP COLUMN shown;
