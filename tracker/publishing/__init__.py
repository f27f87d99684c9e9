"""What should be on GitHub, worded from current facts. Nothing here writes."""
