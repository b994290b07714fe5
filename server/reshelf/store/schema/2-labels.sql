CREATE TABLE new_labels (
    site TEXT NOT NULL,     -- empty for a domain's label, which holds on every site
    "on" TEXT NOT NULL,     -- 'id', 'domain' or an attribute's name
    folded TEXT NOT NULL,   -- the key as it is compared
    name TEXT NOT NULL,     -- as it was first spelt
    key TEXT NOT NULL,
    value TEXT NOT NULL,    -- JSON
    title TEXT,             -- the item's, for when the cache no longer has it
    replaced TEXT NOT NULL DEFAULT '[]',  -- the values that the reader has changed by hand
    PRIMARY KEY (site, "on", folded, name)
) WITHOUT ROWID;

-- `Mood` and `mood` become one label. Where an item had a different value for each, the second
-- is kept as `Mood (2)`.
INSERT OR IGNORE INTO new_labels (site, "on", folded, name, key, value)
SELECT site, "on", folded, name || iif(place > 1, ' (' || place || ')', ''), key, value
FROM (
    SELECT *, dense_rank() OVER (PARTITION BY site, "on", folded, name ORDER BY value) AS place
    FROM (
        SELECT site, "on", key, value,
            iif("on" IN ('id', 'domain'), folded, fold(key)) AS folded,
            min(name) OVER (PARTITION BY fold(name)) AS name
        FROM labels
    )
);

DROP TABLE labels;
ALTER TABLE new_labels RENAME TO labels;
CREATE INDEX labels_by_name ON labels (site, name);
