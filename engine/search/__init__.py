"""One file for each search. A search is a generator of events and of requests for its guides."""
