"""Two sample events that need no network, loaded through the same actions as real data."""
