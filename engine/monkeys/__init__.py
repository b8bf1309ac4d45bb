"""The CodeMonkeys lab (after Ehrlich et al. 2025): sampling, model-written tests and selection."""
