"""Format 2 of run files: the tree, the events and the frontiers, each built only when it is first looked at."""
