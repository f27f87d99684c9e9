"""The items of the Needs attention page. ``collect.py`` gathers them from the other modules."""
