CREATE TABLE rules (site TEXT PRIMARY KEY, rules TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE browser_fetching (site TEXT PRIMARY KEY) WITHOUT ROWID;

-- Secrets are kept as SHA-256 digests alone.
CREATE TABLE clients (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    created_at REAL NOT NULL
) WITHOUT ROWID;

-- A short-lived secret that, once approved, is traded for a client's token.
CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    code TEXT NOT NULL,
    name TEXT NOT NULL,
    origin TEXT,
    approved INTEGER NOT NULL,
    expires_at REAL NOT NULL
) WITHOUT ROWID;
