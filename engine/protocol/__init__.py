"""A line protocol in the manner of UCI, for drivers of self-play."""
