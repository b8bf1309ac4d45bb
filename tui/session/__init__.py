"""What the user is looking at, as plain classes without Textual."""
