"""Blocksworld, its searches and their learned guides. Nothing here draws on a terminal."""
