"""Playing a plan back."""
