"""An event's tasks and results as files."""
