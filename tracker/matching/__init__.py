"""Which tasks a pull request or a comment is about."""
