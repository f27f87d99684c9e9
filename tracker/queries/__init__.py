"""Everything that is computed from the tables. Nothing here writes to the database."""
