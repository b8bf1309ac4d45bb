"""The list of the searches in a log, or of the answers in a file."""
