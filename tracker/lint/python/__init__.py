"""Python signatures, and a library's source. Both are parsed and never run."""
