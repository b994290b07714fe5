CREATE TABLE labels (
    site TEXT NOT NULL,     -- empty for a domain's label, which holds on every site
    "on" TEXT NOT NULL,     -- 'id', 'domain' or an attribute's name
    folded TEXT NOT NULL,   -- the key as it is compared
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,    -- JSON
    PRIMARY KEY (site, "on", folded, name)
) WITHOUT ROWID;
CREATE INDEX labels_by_name ON labels (site, name);
