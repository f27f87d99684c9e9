"""Creating and updating an event from a task list."""
