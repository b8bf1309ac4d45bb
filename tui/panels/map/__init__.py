"""The map of a search: down is depth, width is the effort spent below a node, and colour is the truth about it."""
