"""Two sample events that need no network."""
