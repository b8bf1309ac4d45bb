"""From command-line arguments to a problem, its settings and an app that is ready to run."""
