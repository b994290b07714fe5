"""Reads YouTube's inline JSON and rendered markup, by the data in `youtube.toml`."""
