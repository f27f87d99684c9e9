"""All that is worked out from the tables. Nothing here writes."""
