"""The panels that compare runs: their maps, their progress, their results, and the words about them."""
