"""The CodeMonkeys lab."""
