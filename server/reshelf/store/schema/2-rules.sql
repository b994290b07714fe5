-- Earlier versions of each site's rules. The current one is in `rules`, and has the next number.
CREATE TABLE rule_versions (
    site TEXT NOT NULL,
    version INTEGER NOT NULL,
    rules TEXT NOT NULL,
    replaced_at REAL NOT NULL,
    preset TEXT,              -- the preset that replaced this version by being switched on
    preset_rules TEXT,        -- that preset's rules then; some follow the site's medians
    undone INTEGER NOT NULL,  -- 1 if Undo has been here, so that the next Undo goes further back
    PRIMARY KEY (site, version)
) WITHOUT ROWID;
