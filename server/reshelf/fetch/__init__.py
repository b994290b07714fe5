"""Getting a site's pages: from the cache if possible, otherwise by a polite request."""
