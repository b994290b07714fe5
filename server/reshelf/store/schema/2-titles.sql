-- A catalogue knows a film's title, but not always its id on the site.
CREATE INDEX items_by_title ON items (site, title COLLATE NOCASE);
