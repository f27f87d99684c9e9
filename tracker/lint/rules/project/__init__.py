"""Rules that compare a page with other pages, with files, or with the library's source."""
