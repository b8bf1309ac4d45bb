"""The `relational` family: networks over the blocks and their relations, blind to names and to size."""
