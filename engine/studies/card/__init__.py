"""A report card for one part: how near it comes to the truth, and what it is worth inside a search."""
