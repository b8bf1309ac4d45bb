"""The trained models that ship with blockstep."""
