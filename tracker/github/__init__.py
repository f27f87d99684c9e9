"""The only code that talks to GitHub, by its REST API or by git. It returns frozen snapshots."""
