"""The bundled scrapers, one file a site."""
