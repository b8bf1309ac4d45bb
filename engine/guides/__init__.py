"""The policy, value and dynamics protocols, and the guides that need no network."""
