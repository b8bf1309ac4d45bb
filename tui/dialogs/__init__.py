"""Small screens that float over a full one."""
