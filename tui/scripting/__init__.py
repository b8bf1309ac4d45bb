"""Scripts that drive the app: films, checks, lessons and recordings."""
