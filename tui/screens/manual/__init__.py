"""Playing a problem by hand."""
