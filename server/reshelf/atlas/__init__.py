"""For people who audit a site: its graph of lists, its map, and what the map gives away."""
