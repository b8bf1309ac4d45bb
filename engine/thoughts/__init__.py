"""Logs of Tree of Thoughts on the Game of 24 (Yao et al. 2023): reading them, judging them and replaying them."""
