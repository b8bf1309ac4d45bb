"""The editor, for building a Blocksworld problem by hand."""
