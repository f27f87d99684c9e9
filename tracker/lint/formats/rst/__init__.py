"""reStructuredText, read by docutils with stand-ins for what Sphinx adds."""
