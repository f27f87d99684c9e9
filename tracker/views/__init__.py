"""The pages. Each finds its objects, calls an action or a query, and reports the result."""
