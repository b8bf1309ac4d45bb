"""A trace as a `Run`, which the app can step through. It claims nothing that the trace's lines do not say."""
