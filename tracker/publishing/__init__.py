"""Works out what should be on GitHub, and its wording. Nothing here writes to GitHub."""
