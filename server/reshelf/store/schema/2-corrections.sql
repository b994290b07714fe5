-- The reader's answers to wrong estimates. The title and maker are kept so that they go on teaching.
CREATE TABLE corrections (
    name TEXT NOT NULL,  -- of the estimated flag, such as 'about politics'
    site TEXT NOT NULL,
    id TEXT NOT NULL,
    value INTEGER NOT NULL,
    title TEXT NOT NULL,
    maker TEXT NOT NULL,
    UNIQUE (name, site, id)
);
