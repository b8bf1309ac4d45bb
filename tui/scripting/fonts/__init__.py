"""DejaVu Sans Mono, for pictures of the screen."""
