"""The learned models, their checkpoints and their training. Only this folder imports torch."""
