CREATE TABLE history (
    n INTEGER PRIMARY KEY,
    site TEXT NOT NULL,
    id TEXT,                -- null until the item is met, where an export gives none
    name TEXT,              -- the folded title
    url TEXT NOT NULL,
    title TEXT,
    state TEXT,             -- 'opened' or 'finished'; null if only on the watchlist
    watchlist INTEGER NOT NULL,
    rating REAL,            -- out of 10
    at INTEGER NOT NULL,    -- Unix seconds; 0 if unknown
    attributes TEXT NOT NULL,
    rated_at INTEGER NOT NULL,
    looked_up INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX history_by_id ON history (site, id) WHERE id IS NOT NULL;
CREATE INDEX history_by_name ON history (site, name, id);
CREATE INDEX history_by_time ON history (site, at);
CREATE INDEX history_watchlist ON history (site, at) WHERE watchlist;
