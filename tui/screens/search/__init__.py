"""The main screen, which steps through a search, and the views of one run that it opens."""
