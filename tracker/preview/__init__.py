"""Changed pages as safe HTML and as diffs. Pages are untrusted, so this runs only in a confined process."""
