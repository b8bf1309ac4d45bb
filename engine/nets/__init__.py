"""The learned models, their checkpoints and their training. Only training and language models import torch."""
