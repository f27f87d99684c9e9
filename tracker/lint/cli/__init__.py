"""The ``docathon lint`` command: its options, its output formats and ``--fix``."""
