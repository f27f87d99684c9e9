"""Pure functions that read what people type: task ids, titles, comments and task lists."""
