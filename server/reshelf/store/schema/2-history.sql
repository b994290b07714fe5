-- When the reader last set the state by hand, or 0. Nothing older may change it.
ALTER TABLE history ADD COLUMN state_at INTEGER NOT NULL DEFAULT 0;
-- Whether `at` is only the day on which the reader marked the item as seen.
ALTER TABLE history ADD COLUMN marked INTEGER NOT NULL DEFAULT 0;
-- For a title that may be "Show: Episode", the folded part before the first colon.
ALTER TABLE history ADD COLUMN series TEXT;

-- In format 1, an edit by hand showed only as a `rated_at` later than `at`.
UPDATE history SET
    name = title_key(title),
    series = iif(id IS NULL AND attributes = '{}', series_key(title), NULL),
    state_at = iif(rated_at > at, rated_at, 0),
    rated_at = iif(rating IS NULL AND rated_at <= at, 0, rated_at);

CREATE INDEX history_by_series ON history (site, series) WHERE series IS NOT NULL;
