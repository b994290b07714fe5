"""Sources of candidates besides a site's own lists. Each is an `engine.inputs.CandidateSource`."""
