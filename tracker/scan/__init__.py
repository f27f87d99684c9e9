"""Proposing tasks from a repository: ``docathon scan``. No Django, and no network."""
