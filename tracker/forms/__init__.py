"""What people type, checked once for pages, the API and commands."""
