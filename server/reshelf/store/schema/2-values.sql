-- Each value has an age: that of its item, unless `read_earlier` gives another.
ALTER TABLE items ADD COLUMN read_at REAL NOT NULL DEFAULT 0;
ALTER TABLE items ADD COLUMN read_earlier TEXT NOT NULL DEFAULT '{}';  -- JSON: attribute to time
ALTER TABLE facts ADD COLUMN read_at REAL NOT NULL DEFAULT 0;
ALTER TABLE aliases ADD COLUMN read_at REAL NOT NULL DEFAULT 0;

-- Format 1 dated only pages. An item takes the date of its own page, or of one that lists it.
UPDATE items SET read_at = coalesce(
    (SELECT fetched_at FROM pages WHERE pages.site = items.site AND pages.id = items.id),
    (
        SELECT max(fetched_at) FROM links
        CROSS JOIN pages ON pages.site = links.site AND pages.id = source
        WHERE links.site = items.site AND target = items.id
    ),
    0
);
UPDATE facts SET read_at = coalesce(
    (SELECT read_at FROM items WHERE items.site = facts.site AND id = source), 0
);

-- An item can be an advert on one shelf and not on another.
ALTER TABLE pages ADD COLUMN adverts TEXT NOT NULL DEFAULT '[]';  -- a JSON list of ids
UPDATE pages SET adverts = (
    SELECT json_group_array(value) FROM json_each(related)
    CROSS JOIN items ON items.site = pages.site AND items.id = value
    WHERE json_extract(attributes, '$.advert')
)
WHERE site IN (SELECT site FROM items WHERE json_extract(attributes, '$.advert'));

-- With the rank, each link is found by its whole key, however many pages list the same item.
DROP TRIGGER page_removed;
CREATE TRIGGER page_removed AFTER DELETE ON pages BEGIN
    DELETE FROM links
    WHERE site = old.site AND source = old.id
        AND (target, rank) IN (SELECT value, key FROM json_each(old.related));
    UPDATE cache_state SET bytes = bytes - old.bytes;
END;
