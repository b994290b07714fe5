-- The packs that the reader has added, oldest first. The large columns come last, so that the
-- others can be read without them.
CREATE TABLE packs (
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    digest TEXT NOT NULL,
    rules_off TEXT NOT NULL,      -- a JSON list of ids
    for_bundled INTEGER NOT NULL,
    source TEXT NOT NULL,         -- an address, a file's path, or empty for an upload
    validators TEXT NOT NULL,     -- the headers of a conditional request, as JSON
    updated_at REAL NOT NULL,
    checked_at REAL NOT NULL,
    due_at REAL NOT NULL,
    error TEXT,                   -- why the last update failed
    content BLOB NOT NULL,        -- the pack's tables, as JSON
    waiting BLOB                  -- an update that needs the reader's approval
);
