"""The subcommands of ``docathon`` that need the database. Each module has a ``run``."""
