"""Traces: what any search did, as JSON lines. See docs/traces.md. Importing this package loads nothing else."""
