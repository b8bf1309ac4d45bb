"""The `sequence` family: three character transformers that read states as text and know only 3 to 5 blocks."""
