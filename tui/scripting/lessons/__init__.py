"""The lessons, which are scripts."""
