"""The published searches, for comparison with the default one."""
