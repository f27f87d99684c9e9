"""Reading the files of a folder or a commit, and caching what was worked out from them."""
