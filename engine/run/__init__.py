"""A run's settings, its named parts, the driver and the timeline."""
